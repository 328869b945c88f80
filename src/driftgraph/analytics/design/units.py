"""The units of evidence: which uses count as independent of each other."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from driftgraph.analytics.design.runs import Runs
from driftgraph.analytics.stats.permutation import permute_parts

_COARSE = 8


@dataclass
class Units:
    """The corpus is cut into segments, starting at `firsts`, and each segment lies in a *cell*, or in none (-1).

    A segment is a document or a block of one. A cell is the text of one cluster (a document, an author) in one period
    and one stratum (a genre). Cells are numbered in order of cluster.

    Where the authors are too few to rank by, the clusters are documents, and `authors` holds the same segments
    clustered by author. Those then decide what is significant.
    """

    firsts: np.ndarray
    end: int
    cell_of_segment: np.ndarray
    copies: np.ndarray  # [segment]: how many copies of its text lie in its period, itself included
    cluster: np.ndarray  # [cell]
    period: np.ndarray  # [cell]
    stratum: np.ndarray  # [cell], numbered from 0 without gaps
    shuffled: np.ndarray  # [cell]: a period that ignores the cell's date
    authors: "Units | None" = None

    @classmethod
    def from_segments(
        cls,
        firsts: np.ndarray,
        end: int,
        cluster: np.ndarray,
        period: np.ndarray,
        stratum: np.ndarray,
        seed: int,
        *,
        copies: np.ndarray | None = None,
        author: np.ndarray | None = None,
    ) -> Self:
        """The arrays have a value for each segment. One whose `period` is -1 is left out."""
        used, of_segment = period >= 0, np.full(len(firsts), -1)
        copies = np.ones(len(firsts)) if copies is None else copies.astype(float)
        authors = None
        if author is not None:
            authors = cls.from_segments(firsts, end, author, period, stratum, seed, copies=copies)
            cluster = cluster * (author.max() + 1) + author  # so that each cell lies within one author's
        columns = [np.unique(cluster[used], return_inverse=True)[1], period[used]]
        columns.append(np.unique(stratum[used], return_inverse=True)[1])
        shape = [int(column.max()) + 1 for column in columns]
        cells, of_segment[used] = np.unique(np.ravel_multi_index(columns, shape), return_inverse=True)
        cluster, period, stratum = map(np.ascontiguousarray, np.unravel_index(cells, shape))
        sizes = np.bincount(of_segment[used], np.diff(firsts, append=end)[used])
        shuffled = permute_parts(period, sizes, seed)
        return cls(firsts, end, of_segment, copies, cluster, period, stratum, shuffled, authors)

    @cached_property
    def periods(self) -> int:
        return int(self.period.max()) + 1

    @cached_property
    def strata(self) -> int:
        return int(self.stratum.max()) + 1

    @property
    def deciding(self) -> "Units":
        """The units that decide what is significant."""
        return self.authors or self

    @cached_property
    def period_of_segment(self) -> np.ndarray:
        return np.append(self.period, -1)[self.cell_of_segment]

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.firsts, append=self.end)

    @cached_property
    def _segment_near(self) -> np.ndarray:
        return np.searchsorted(self.firsts, np.arange(0, self.end + (1 << _COARSE), 1 << _COARSE), side="right") - 1

    @cached_property
    def runs(self) -> Runs:
        return Runs.of(self.firsts, self.end, self.period_of_segment, self.periods)

    def count(self, places: np.ndarray) -> np.ndarray:
        """How many of the sorted places lie in each period."""
        return self.runs.count(places)

    def segment_at(self, places: np.ndarray) -> np.ndarray:
        # Most places lie in a stretch that no boundary cuts, which spares them the search.
        stretch = places >> _COARSE
        segments = self._segment_near[stretch]
        cut = np.flatnonzero(segments != self._segment_near[stretch + 1])
        segments[cut] = np.searchsorted(self.firsts, places[cut], side="right") - 1
        return segments

    def period_at(self, places: np.ndarray) -> np.ndarray:
        return self.period_of_segment[self.segment_at(places)]

    def cell_at(self, places: np.ndarray) -> np.ndarray:
        return self.cell_of_segment[self.segment_at(places)]

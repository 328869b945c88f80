"""The units of evidence: which uses count as independent of each other."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

_COARSE = 8


@dataclass
class Units:
    """The corpus is cut into segments, starting at `firsts`, and each segment lies in a *cell*, or in none (-1).

    A cell is the text of one cluster (a document, an author) in one period and one stratum (a genre).
    Cells are numbered in order of cluster. `shuffled` is a period for each cell that ignores its date.
    """

    firsts: np.ndarray
    end: int
    cell_of_segment: np.ndarray
    cluster: np.ndarray
    period: np.ndarray
    stratum: np.ndarray
    shuffled: np.ndarray

    @classmethod
    def from_segments(
        cls, firsts: np.ndarray, end: int, cluster: np.ndarray, period: np.ndarray, stratum: np.ndarray, seed: int
    ) -> Self:
        used, of_segment = period >= 0, np.full(len(firsts), -1)
        keys = np.column_stack([cluster, period, stratum])[used]
        cells, of_segment[used] = np.unique(keys, axis=0, return_inverse=True)
        cluster, period, stratum = np.ascontiguousarray(cells.T, np.int64)
        sizes = np.bincount(of_segment[used], np.diff(firsts, append=end)[used])
        return cls(firsts, end, of_segment, cluster, period, stratum, deal(period, sizes, seed))

    @property
    def periods(self) -> int:
        return int(self.period.max()) + 1

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.firsts, append=self.end)

    @cached_property
    def _segment_near(self) -> np.ndarray:
        return np.searchsorted(self.firsts, np.arange(0, self.end + (1 << _COARSE), 1 << _COARSE), side="right") - 1

    @cached_property
    def _runs(self) -> tuple[np.ndarray, np.ndarray]:
        period = np.append(self.period, -1)[self.cell_of_segment]
        opens = np.flatnonzero(np.diff(period, prepend=-2))
        return np.append(self.firsts[opens], self.end).astype(np.uint32), period[opens] + 1

    def count(self, places: np.ndarray) -> np.ndarray:
        """How many of the sorted places lie in each period."""
        edges, period = self._runs
        return np.bincount(period, np.diff(np.searchsorted(places, edges)))[1:].astype(np.int64)

    def segment_at(self, places: np.ndarray) -> np.ndarray:
        # Most places lie in a stretch that no boundary cuts, which spares them the search.
        stretch = places >> _COARSE
        segments = self._segment_near[stretch]
        cut = np.flatnonzero(segments != self._segment_near[stretch + 1])
        segments[cut] = np.searchsorted(self.firsts, places[cut], side="right") - 1
        return segments

    def cell_at(self, places: np.ndarray) -> np.ndarray:
        return self.cell_of_segment[self.segment_at(places)]


def deal(period: np.ndarray, sizes: np.ndarray, seed: int) -> np.ndarray:
    """Deal cells out to the periods at random, so that each period gets about as much text as it had."""
    order = np.random.default_rng([seed, 1]).permutation(len(period))
    middles = np.cumsum(sizes[order]) - sizes[order] / 2
    cuts = np.searchsorted(middles, np.cumsum(np.bincount(period, sizes))[:-1])
    # No period may come out empty.
    steps = np.arange(1, len(cuts) + 1)
    cuts = np.maximum.accumulate((cuts - steps).clip(0, len(period) - len(cuts) - 1)) + steps
    dealt = np.empty_like(period)
    dealt[order] = np.searchsorted(cuts, np.arange(len(period)), side="right")
    return dealt

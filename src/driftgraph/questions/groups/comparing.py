"""What `groups` and `gap` ask of the measurement, for one pair of groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from driftgraph.analytics.counts.counting import count_by_index
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.design.thinning import spread_out
from driftgraph.analytics.stats.intervals import Estimate
from driftgraph.progress import task
from driftgraph.questions.groups.contrasting import Contrasted, contrasted
from driftgraph.questions.measuring import as_rows, measurer_of
from driftgraph.storage.comparisons import Comparison, Contrast, GapSeries, Interval, Summary
from driftgraph.storage.snapshot import Snapshot

if TYPE_CHECKING:
    from driftgraph.analytics.change.estimation.estimates import PreparedPartition
    from driftgraph.analytics.change.measure import Measurement, Query

_GAP_WORDS, _CANDIDATES = 300, 600
_CONTENT = 0.9  # the least lexical weight of a content word
_USES_A_PERIOD = 600  # of one word, on average
_COLUMNS = {"old_use": "use", "new_use": "other_use"}
_KEPT = ("word", "score", "q", "p", "verdict", "kind", "because", "effect", "effect_low", "effect_high", "shift")


def _intervals(estimate: Estimate) -> list[Interval]:
    rows = np.column_stack([estimate.value, estimate.low, estimate.high]).tolist()
    return [Interval(*(None if np.isnan(value) else value for value in row)) for row in rows]


def _table(snapshot: Snapshot, measured: "Measurement") -> pd.DataFrame:
    table = as_rows(snapshot, measured)[[*_KEPT, "likely_name", *_COLUMNS]].rename(columns=_COLUMNS)
    (count, other_count), (units, other_units) = measured.counts.T, measured.units.T
    return table.assign(units=units, other_units=other_units, count=count, other_count=other_count)


@dataclass
class Comparer:
    snapshot: Snapshot
    contrast: Contrast

    @cached_property
    def texts(self) -> Contrasted:
        return contrasted(self.snapshot, self.contrast)

    @cached_property
    def _partition(self) -> "PreparedPartition":
        return measurer_of(self.snapshot).prepare(self.texts.partition)

    @cached_property
    def _vocabulary(self) -> "Measurement":
        measurer = measurer_of(self.snapshot)
        return measurer.measure(self._partition, measurer.vocabulary())

    def _gaps(self, queries: Sequence["Query"]) -> GapSeries:
        found = measurer_of(self.snapshot).gaps(self._partition, queries, self.texts.timing)
        return GapSeries(len(queries), _intervals(found.by_period), *_intervals(found.slope), *_intervals(found.lead))

    def _common_words(self) -> list["Query"]:
        """Some uses of the content words that both groups use most throughout."""
        snapshot, side, measurer = self.snapshot, self.texts.side, measurer_of(self.snapshot)
        is_content = (measurer.lexical >= _CONTENT) & ~snapshot.words["likely_name"]
        words = snapshot.words[is_content | ~is_content.any()].nlargest(_CANDIDATES, "count")
        part = np.where(side < 0, -1, 2 * snapshot.document_periods + side)
        counts = count_by_index(snapshot.corpus, words["id"].to_numpy(), part, 2 * len(snapshot.periods))
        counts = counts[:, counts.any(axis=0)]
        best = np.argsort(-np.log1p(counts).mean(axis=1), kind="stable")[:_GAP_WORDS]
        queries = measurer.vocabulary(words.index[best].to_numpy())
        strides = (counts.min(axis=1) // (_USES_A_PERIOD // 2)).clip(1)[best]
        return [replace(query, places=query.places[::stride]) for query, stride in zip(queries, strides, strict=True)]

    @cached_property
    def comparison(self) -> Comparison:
        contrast, texts = self.contrast, self.texts
        with task(f"Comparing {contrast.first} with {contrast.other}"):
            table, overall = _table(self.snapshot, self._vocabulary), self._gaps(self._common_words())
        summary = Summary(contrast, contrast.key, texts.partition.unit, tuple(texts.notes), overall)
        return Comparison(summary, table[table["count"] + table["other_count"] > 0])

    def queries(self, found: Sequence[Matches]) -> pd.DataFrame:
        measurer, baseline = measurer_of(self.snapshot), self._vocabulary.baseline
        return _table(self.snapshot, measurer.measure(self._partition, list(map(measurer.query, found)), baseline))

    def gaps_of(self, found: Matches) -> GapSeries:
        return self._gaps([measurer_of(self.snapshot).query(found)])

    def matched_in_time(self, found: Matches) -> list[Matches]:
        """Each group's matches, with as many from each stratum as the other has, so that their dates are alike."""
        side, stratum = found.of_documents(self.texts.side), found.of_documents(self.texts.stratum)
        rows = pd.Series(found.places).groupby([stratum, side]).indices
        kept: list[list[np.ndarray]] = [[np.empty(0, np.int64)], [np.empty(0, np.int64)]]
        for at in np.unique(stratum):
            own = [rows.get((at, each), kept[0][0]) for each in (0, 1)]
            for each in (0, 1):
                kept[each].append(spread_out(own[each], min(map(len, own))))
        return [found[np.sort(np.concatenate(each))] for each in kept]


def comparer(snapshot: Snapshot, contrast: Contrast) -> Comparer:
    return snapshot.remembered(("comparer", contrast.key), lambda: Comparer(snapshot, contrast))

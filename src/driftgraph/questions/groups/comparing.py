"""The measurements behind `groups` and `gap`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.estimates import PreparedPartition
from driftgraph.analytics.change.gap_sums import Segments, gap_distances
from driftgraph.analytics.change.gaps import FOLDS, gaps
from driftgraph.analytics.change.kinds.reasons import SideNames
from driftgraph.analytics.change.phrase_contexts import as_one_word
from driftgraph.analytics.counts.counting import count_by_index
from driftgraph.analytics.counts.queries import Matches
from driftgraph.analytics.stats.intervals import Estimate, folds_of
from driftgraph.arrays import spread_out
from driftgraph.parallel import single_threaded_blas
from driftgraph.pipeline.stages.usage import uses_of
from driftgraph.progress import task
from driftgraph.questions.change.afresh import Division, Ranked
from driftgraph.questions.change.measuring import lexical_of, prepared_for
from driftgraph.questions.groups.contrasting import Contrasted, contrasted
from driftgraph.questions.subset import dates_of
from driftgraph.storage.comparisons import Comparison, Contrast, GapSeries, Interval, Summary
from driftgraph.storage.snapshot import Snapshot

_GAP_WORDS, _CANDIDATES = 300, 600
_CONTENT = 0.9  # the least lexical weight of a content word
_USES_A_PERIOD = 600  # of one word, on average
_COLUMNS = {"units_before": "units", "units_after": "other_units", "old_use": "use", "new_use": "other_use"}
_KEPT = ("word", "score", "q", "p", "verdict", "kind", "because", "effect", "effect_low", "effect_high", "shift")


def _intervals(estimate: Estimate) -> list[Interval]:
    rows = np.column_stack([estimate.value, estimate.low, estimate.high]).tolist()
    return [Interval(*(None if np.isnan(value) else value for value in row)) for row in rows]


def _table(ranked: Ranked) -> pd.DataFrame:
    table = ranked.table.reindex(columns=[*_KEPT, "likely_name", *_COLUMNS]).rename(columns=_COLUMNS)
    return table.assign(count=ranked.counts[:, 0], other_count=ranked.counts[:, 1])


@dataclass
class Comparer:
    snapshot: Snapshot
    contrast: Contrast

    @cached_property
    def texts(self) -> Contrasted:
        return contrasted(self.snapshot, self.contrast)

    @cached_property
    def _division(self) -> Division:
        first, second = self.contrast.first, self.contrast.other
        names = SideNames(f"uses by {first}", f"uses by {second}", "the two groups' uses")
        with single_threaded_blas():
            prepared = prepared_for(self.snapshot, self.texts.units, ordered=False)
        return Division(self.snapshot, prepared, [self.snapshot.periods[0]] * 2, names)  # groups have no dates

    @cached_property
    def _ranked(self) -> Ranked:
        return self._division.words()

    def _gaps(self, prepared: PreparedPartition, uses: Sequence[np.ndarray]) -> GapSeries:
        snapshot, units, periods = self.snapshot, self.texts.units, len(self.snapshot.periods)
        document, used = snapshot.corpus.document_at(units.firsts), units.cell_of_segment >= 0
        dates, period, deciding = dates_of(snapshot), snapshot.document_periods, units.deciding
        # Each group's clusters go to the folds in order of date, so that those of one period are in different folds.
        order = (self.texts.side * (np.ptp(dates) + 1) + dates)[document[used]]
        fold = np.zeros(len(used), np.int64)
        fold[used] = folds_of(deciding.cluster[deciding.cell_of_segment[used]], order, FOLDS)
        with single_threaded_blas():
            blocks = gap_distances(
                prepared, uses, Segments(period[document], fold, self.texts.balance[document]), periods
            )
            found = gaps(blocks, np.array([(each.start + each.end) / 2 for each in snapshot.periods]))
        return GapSeries(len(uses), _intervals(found.by_period), *_intervals(found.slope), *_intervals(found.lead))

    def _vocabulary(self) -> list[np.ndarray]:
        """Some uses of the content words that both groups use most throughout."""
        snapshot, side, periods = self.snapshot, self.texts.side, len(self.snapshot.periods)
        words = snapshot.words.assign(content=(lexical_of(snapshot) >= _CONTENT) & ~snapshot.words["likely_name"])
        words = words[words["content"] | ~words["content"].any()]
        ids = words.nlargest(_CANDIDATES, "count")["id"].to_numpy()
        part = np.where(side < 0, -1, 2 * snapshot.document_periods + side)
        counts = count_by_index(snapshot.corpus, ids, part, 2 * periods)
        counts = counts[:, counts.any(axis=0)]
        best = np.argsort(-np.log1p(counts).mean(axis=1), kind="stable")[:_GAP_WORDS]
        strides = (counts.min(axis=1) // (_USES_A_PERIOD // 2)).clip(1)[best]
        return [places[::stride] for places, stride in zip(uses_of(snapshot.corpus, ids[best]), strides, strict=True)]

    @cached_property
    def comparison(self) -> Comparison:
        contrast, texts = self.contrast, self.texts
        with task(f"Comparing {contrast.first} with {contrast.other}"):
            table, overall = _table(self._ranked), self._gaps(self._division.prepared, self._vocabulary())
        summary = Summary(contrast, contrast.key, texts.unit, tuple(texts.notes), overall)
        return Comparison(summary, table[table["count"] + table["other_count"] > 0])

    def queries(self, found: Sequence[Matches]) -> pd.DataFrame:
        return _table(self._division.queries(found, self._ranked.baseline))

    def gaps_of(self, found: Matches) -> GapSeries:
        prepared, places = self._division.prepared, found.places
        if found.has_phrases:
            prepared, places = as_one_word(prepared, found)
        return self._gaps(prepared, [places])

    def matched_in_time(self, found: Matches) -> list[np.ndarray]:
        """Each group's places, with as many from each stratum as the other has, so that their dates are alike."""
        side, stratum = found.of_documents(self.texts.side), found.of_documents(self.texts.stratum)
        rows = pd.Series(found.places).groupby([stratum, side]).indices
        kept: list[list[np.ndarray]] = [[np.empty(0, np.int64)], [np.empty(0, np.int64)]]
        for at in np.unique(stratum):
            own = [rows.get((at, each), kept[0][0]) for each in (0, 1)]
            for each in (0, 1):
                kept[each].append(spread_out(own[each], min(map(len, own))))
        return [found.places[np.sort(np.concatenate(each))] for each in kept]


def comparer(snapshot: Snapshot, contrast: Contrast) -> Comparer:
    return snapshot.remembered(("comparer", contrast.key), lambda: Comparer(snapshot, contrast))

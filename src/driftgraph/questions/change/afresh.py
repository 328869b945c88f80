"""Measuring in a finished study, by its own rules: other texts, other periods, groups, or queries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.estimates import PreparedPartition, estimate
from driftgraph.analytics.change.estimation.trajectory import Trajectory
from driftgraph.analytics.change.estimation.verdict import Reference
from driftgraph.analytics.change.filtering.use_filter import Reason
from driftgraph.analytics.change.kinds.constants import SWAMPED
from driftgraph.analytics.change.kinds.inspection import Inspector
from driftgraph.analytics.change.kinds.reasons import SideNames
from driftgraph.analytics.change.kinds.review import CorpusBaseline, Review, review
from driftgraph.analytics.change.phrase_contexts import as_one_word
from driftgraph.analytics.counts.queries import Matches
from driftgraph.analytics.design.calendar import Calendar
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.periods import Period
from driftgraph.parallel import single_threaded_blas, slices, thread_map
from driftgraph.pipeline.stages.meaning import imposed_kinds, load_scale, meaning_table, with_context_summaries
from driftgraph.pipeline.stages.usage import uses_of
from driftgraph.progress import task
from driftgraph.questions.change.measuring import lexical_of, prepared_for, prepared_of, reference_of, units_for
from driftgraph.questions.study.correction_table import corrections_of
from driftgraph.questions.subset import dates_of
from driftgraph.storage.contrast import use_filter_of
from driftgraph.storage.snapshot import Snapshot

_MOST_SIFTED = 40_000  # of a phrase's uses
_SET_ASIDE = {"name": Reason.NAME, "formula": Reason.FORMULA}


@dataclass(frozen=True)
class Ranked:
    """Row for row: the columns of the ranking, the uses on each side, and where each side lies."""

    table: pd.DataFrame
    counts: np.ndarray
    trajectory: Trajectory
    baseline: CorpusBaseline


@dataclass
class Division:
    """The texts cut into periods or into groups, ready for measuring."""

    snapshot: Snapshot
    prepared: PreparedPartition
    periods: Sequence[Period]
    names: SideNames = SideNames()  # noqa: RUF009  (it is frozen)

    @classmethod
    def of_study(cls, snapshot: Snapshot) -> Self:
        return cls(snapshot, prepared_of(snapshot), snapshot.periods)

    @classmethod
    def over_time(cls, snapshot: Snapshot, periods: Sequence[Period], of_document: np.ndarray, seed: int) -> Self:
        """Each document lies in one of `periods`, or in none (-1). Periods without texts are left out."""
        used, side = np.unique(np.r_[-1, of_document], return_inverse=True)
        periods, side = [periods[at] for at in used[1:]], side[1:] - 1
        if len(periods) < 2:
            raise TooLittleDataError("These texts lie in one period, and change needs two. Choose more of them.")
        units = units_for(snapshot, side, seed=seed).units
        starts, steps = (np.array([getattr(period, name) for period in periods]) for name in ("start", "step"))
        calendar = Calendar.of_dates(
            units, dates_of(snapshot)[snapshot.corpus.document_at(units.firsts)], starts, steps
        )
        with single_threaded_blas():
            return cls(snapshot, replace(prepared_for(snapshot, units, seed=seed), calendar=calendar), periods)

    @cached_property
    def _reader(self) -> Inspector:
        return Inspector(use_filter_of(self.snapshot), self.prepared)

    @cached_property
    def _lexical(self) -> np.ndarray:
        return lexical_of(self.snapshot)

    def _inside(self, uses: list[np.ndarray]) -> list[np.ndarray]:
        units = self.prepared.units
        if np.average(units.cell_of_segment >= 0, weights=units.sizes) > 0.9:  # the few others are passed over
            return uses
        parts = thread_map(lambda part: [own[units.cell_at(own) >= 0] for own in uses[part]], slices(len(uses), 200))
        return [places for part in parts for places in part]

    def _ranked(self, meanings: Review, table: pd.DataFrame, baseline: CorpusBaseline) -> Ranked:
        estimates = meanings.estimates
        table = table.rename(columns={"text": "word"}).assign(count=estimates.counts.sum(axis=1))
        table = table.assign(units_before=estimates.units_before, units_after=estimates.units_after)
        return Ranked(table, estimates.counts, estimates.trajectory, baseline)

    def words(self, rows: np.ndarray | None = None, baseline: CorpusBaseline | None = None) -> Ranked:
        """All the study's words, which set their own standard, or some `rows` of them against a given one."""
        snapshot, chosen = self.snapshot, slice(None) if rows is None else rows
        words, lexical = snapshot.words.iloc[chosen].reset_index(drop=True), self._lexical[chosen]
        imposed = imposed_kinds(snapshot.corpus, words["id"], corrections_of(snapshot).kinds)
        with single_threaded_blas():
            uses = self._inside(uses_of(snapshot.corpus, words["id"]))
            estimates = estimate(self.prepared, uses)
            baseline = baseline or CorpusBaseline.of(estimates, Reference.of(estimates, lexical), self.prepared.ordered)
            imposed_here = imposed if self.prepared.ordered else None  # a user's kinds are about change over time
            meanings = review(self._reader, uses, estimates, lexical, baseline, self.names, imposed_here)
            table = meaning_table(meanings, words["text"], self.periods)
            if rows is None:
                table = with_context_summaries(table, self._reader, uses, meanings)
        return self._ranked(meanings, table.join(words[["core", "likely_name"]]), baseline)

    def _lexical_of(self, found: Matches) -> float:
        """The mean over the matches of their least grammatical word. One too rare to be studied is no grammar."""
        if not len(found):
            return 1.0
        by_id = np.ones(len(found.corpus.words))
        by_id[self.snapshot.words["id"]] = self._lexical
        some = found[:: len(found) // 1000 + 1]
        places = np.minimum(some.places[:, None] + np.arange(some.lengths.max()), some.lasts[:, None])
        return float(by_id[found.corpus.tokens[places]].max(axis=1).mean())

    def _phrase(self, found: Matches, baseline: CorpusBaseline) -> Review:
        """Its own words would make each use a set phrase, so only names and formulae are set aside."""
        read = found[:: len(found) // _MOST_SIFTED + 1]
        reason = use_filter_of(self.snapshot).filter(read.places).reason
        shares = {kind: (reason == each).sum() / max(len(read), 1) for kind, each in _SET_ASIDE.items()}
        kind = max(shares, key=shares.__getitem__) if sum(shares.values()) >= SWAMPED else ""
        prepared, places = as_one_word(
            self.prepared, read if kind else read[~np.isin(reason, list(_SET_ASIDE.values()))]
        )
        estimates = replace(estimate(prepared, [places]), counts=self.prepared.units.count(found.places)[None])
        lexical = np.array([self._lexical_of(found)])
        meanings = review(None, [found.places], estimates, lexical, baseline, self.names, np.array([kind], object))
        if kind:
            meanings.because[0] = f"a {kind} in {shares[kind]:.0%} of its uses"
        return meanings

    def queries(self, found: Sequence[Matches], baseline: CorpusBaseline) -> Ranked:
        """Phrases come last."""
        words, phrases = ([each for each in found if each.has_phrases == wanted] for wanted in (False, True))
        with single_threaded_blas():
            parts = [self._phrase(each, baseline) for each in phrases]
            tables = [meaning_table(part, [each.text], self.periods) for part, each in zip(parts, phrases, strict=True)]
            if words:
                uses, lexical = [each.places for each in words], np.array(list(map(self._lexical_of, words)))
                parts.insert(
                    0, review(self._reader, uses, estimate(self.prepared, uses), lexical, baseline, self.names)
                )
                table = meaning_table(parts[0], [each.text for each in words], self.periods)
                tables.insert(0, with_context_summaries(table, self._reader, uses, parts[0]))
        table = pd.concat(tables, ignore_index=True).assign(core=False)
        return self._ranked(Review.concatenate(parts), table.assign(likely_name=table["kind"] == "name"), baseline)


def study_standard(snapshot: Snapshot) -> CorpusBaseline:
    """That of the study's own ranking. A study of an earlier release has stored none."""
    if "meaning" in snapshot.stages:
        return CorpusBaseline(reference_of(snapshot), load_scale(snapshot.stage("meaning")))
    return measured_in(snapshot, None).ranked.baseline


@dataclass(frozen=True)
class Remeasured:
    division: Division
    ranked: Ranked


def measured_in(snapshot: Snapshot, chosen: np.ndarray | None) -> Remeasured:
    """All words over the study's periods, in the `chosen` documents or in all."""

    def compute() -> Remeasured:
        with task("Measuring change"):
            if chosen is None:
                division = Division.of_study(snapshot)
            else:
                period = np.where(chosen, snapshot.document_periods, -1)
                division = Division.over_time(snapshot, snapshot.periods, period, snapshot.settings.seed)
            return Remeasured(division, division.words())

    return snapshot.remembered(("measured in", None if chosen is None else np.packbits(chosen).tobytes()), compute)


def measure_queries(snapshot: Snapshot, found: Sequence[Matches], chosen: np.ndarray | None) -> Remeasured:
    """Queries over the study's periods, judged against its words in the same documents."""
    if chosen is None:
        division, baseline = (
            snapshot.remembered("division", lambda: Division.of_study(snapshot)),
            study_standard(snapshot),
        )
    else:
        known = measured_in(snapshot, chosen)
        division, baseline = known.division, known.ranked.baseline
    return Remeasured(division, division.queries(found, baseline))

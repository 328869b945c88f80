"""The one measurement of change. The build, subsets, queries, groups and robustness differ only in its arguments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from driftgraph.analytics.change.categories import LOOKALIKES
from driftgraph.analytics.change.context_summary import ContextSummary, context_summaries
from driftgraph.analytics.change.dating import counts_in, dates_of
from driftgraph.analytics.change.estimation.estimates import (
    ContextModel,
    Estimates,
    PreparedPartition,
    estimate,
    prepare,
)
from driftgraph.analytics.change.estimation.trajectory import Trajectory
from driftgraph.analytics.change.filtering.use_filter import UseFilter
from driftgraph.analytics.change.gap_sums import measure_gaps
from driftgraph.analytics.change.gaps import Gaps
from driftgraph.analytics.change.kinds.baseline import CorpusBaseline
from driftgraph.analytics.change.kinds.inspection import Inspector
from driftgraph.analytics.change.kinds.phrases import review_phrase
from driftgraph.analytics.change.kinds.review import Review, review
from driftgraph.analytics.change.phrase_contexts import as_one_word
from driftgraph.analytics.change.ranking import ranking_table
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.design.matching import GroupTiming
from driftgraph.analytics.design.partition import Partition
from driftgraph.analytics.design.thinning import every_nth
from driftgraph.analytics.design.units import Units
from driftgraph.parallel import single_threaded_blas, slices, thread_map
from driftgraph.progress import Advance

_SUMMARIZED = 200  # the top words get a few context words for their old and their new use. A convention
_LEXICAL_SAMPLE = 1000


@dataclass(frozen=True)
class Query:
    """A word, or the matches of a phrase or pattern."""

    text: str
    places: np.ndarray
    lexical: float  # from 1 for a content word down toward 0 for a function word
    kind: str = ""  # the one that the user gave it
    phrase: Matches | None = None  # if a match can be longer than a word


@dataclass(frozen=True)
class Measurement:
    """A row for each query. `partition` and `baseline` serve to measure more queries alike."""

    table: pd.DataFrame
    counts: np.ndarray  # [query, period of the study, or group]
    units: np.ndarray  # [query, side]: the units of evidence that use it before its break, and after
    trajectory: Trajectory
    partition: PreparedPartition
    baseline: CorpusBaseline


@dataclass
class Measurer:
    """Make one for a corpus, and keep it. `words` has the `id` and `text` of those that are studied."""

    contexts: ContextModel
    use_filter: UseFilter
    words: pd.DataFrame
    lexical: np.ndarray  # [row of `words`]
    kinds: Mapping[str, str]  # that the user gave to some words

    @cached_property
    def inspector(self) -> Inspector:
        return Inspector(self.use_filter, self.contexts.space, self.words["id"].to_numpy(), self.lexical)

    @cached_property
    def _kind_by_id(self) -> dict[int | None, str]:
        return {self.use_filter.corpus.word_id(word): kind for word, kind in self.kinds.items()}

    def vocabulary(self, rows: np.ndarray | slice = slice(None)) -> list[Query]:
        """The studied words, or some `rows` of them."""
        ids, texts = (self.words[name].iloc[rows].tolist() for name in ("id", "text"))
        kinds = [self._kind_by_id.get(word, "") for word in ids]
        return list(map(Query, texts, self.use_filter.corpus.places_of_each(ids), self.lexical[rows].tolist(), kinds))

    def query(self, found: Matches) -> Query:
        """A match is as lexical as its least grammatical word. A word too rare to be studied is no grammar."""
        by_id = np.append(np.ones(len(found.corpus.words)), 0)  # the last entry is for END
        by_id[self.words["id"]] = self.lexical
        some = every_nth(found, _LEXICAL_SAMPLE)
        ids = some[some.lengths > 0].words()
        lexical = float(by_id[ids].max(axis=1).mean()) if len(ids) else 1.0
        if found.has_phrases:
            return Query(found.text, found.places, lexical, phrase=found)
        is_one_word = len(ids) and (ids == ids[0]).all()
        return Query(found.text, found.places, lexical, self._kind_by_id.get(ids[0, 0], "") if is_one_word else "")

    def prepare(self, partition: Partition) -> PreparedPartition:
        if isinstance(partition, PreparedPartition):
            return partition
        with single_threaded_blas():
            return prepare(partition, self.contexts)

    def measure(
        self,
        partition: Partition,
        queries: Sequence[Query],
        baseline: CorpusBaseline | None = None,
        *,
        estimates: Estimates | None = None,
        summarize: bool = True,
        advance: Advance = lambda _: None,
    ) -> Measurement:
        """How differently each query is used in the parts of `partition`, and how sure that is.

        Without a `baseline` the queries must be the vocabulary, which sets one. With it, a query's result depends on
        its own uses alone. The build passes the `estimates` that it has stored.
        """
        prepared = self.prepare(partition)
        phrases = {row: query.phrase for row, query in enumerate(queries) if query.phrase is not None}
        rows = [row for row in range(len(queries)) if row not in phrases]
        places = _inside(prepared.units, [query.places for query in queries])
        uses = [places[row] for row in rows]
        lexical = np.array([queries[row].lexical for row in rows])
        # A user's kinds are about change over time.
        imposed = np.array([queries[row].kind if prepared.is_ordered else "" for row in rows], object)
        with single_threaded_blas():
            # 1. Estimate how far, and when, the words' contexts moved.
            estimates = estimate(prepared, uses) if estimates is None else estimates
            baseline = baseline or CorpusBaseline.of(estimates, lexical, prepared.is_ordered)
            # 2. Test that, set the lookalikes aside, and give each a kind.
            inspector = self.inspector if rows else None
            found = review(prepared, inspector, uses, estimates, lexical, imposed, baseline, advance)
            # 3. Say in a few words what the leading ones were and became.
            summaries = self._summaries(prepared, uses, found, baseline) if summarize else {}
            # 4. A phrase takes the first two steps as if it were one word.
            of_phrases = [
                review_phrase(prepared, self.use_filter, phrase, queries[row].lexical, baseline)
                for row, phrase in phrases.items()
            ]
        found = Review.concatenate([found, *of_phrases])[np.argsort([*rows, *phrases])] if phrases else found
        texts, estimates = [query.text for query in queries], found.estimates
        dates = dates_of(prepared, places, estimates)
        table = ranking_table(found, texts, dates, {rows[at]: each for at, each in summaries.items()})
        counts = counts_in(prepared.calendar.by_study_period, prepared, places, estimates)
        units = np.column_stack([estimates.units_before, estimates.units_after])
        return Measurement(table, counts, units, estimates.trajectory, prepared, baseline)

    def _summaries(
        self, prepared: PreparedPartition, uses: list[np.ndarray], found: Review, baseline: CorpusBaseline
    ) -> dict[int, ContextSummary]:
        """By row: for the top words, and for all that are called changed."""
        eligible = found.is_dated & ~np.isin(found.kind, LOOKALIKES)
        chosen = baseline.is_among_top("summarized", _SUMMARIZED, found.judgement.score, eligible)
        rows = np.flatnonzero(chosen | (eligible & (found.judgement.verdict == "changed")))
        summaries = context_summaries(self.use_filter, prepared, [uses[row] for row in rows], found.estimates[rows])
        return dict(zip(rows.tolist(), summaries, strict=True))

    def gaps(self, partition: PreparedPartition, queries: Sequence[Query], timing: GroupTiming) -> Gaps:
        """How far apart two groups are in each period, in these words or in one phrase."""
        uses = [query.places for query in queries]
        document = self.use_filter.corpus.document_at(partition.units.firsts)
        if queries[0].phrase is not None:
            partition, uses[0] = as_one_word(partition, queries[0].phrase)
        with single_threaded_blas():
            return measure_gaps(partition, uses, timing, document)


def _inside(units: Units, uses: list[np.ndarray]) -> list[np.ndarray]:
    """Only the places that lie in a part, so that no sample depends on the others."""
    if units.cell_of_segment.min() >= 0:
        return uses
    parts = thread_map(lambda part: [own[units.period_at(own) >= 0] for own in uses[part]], slices(len(uses), 200))
    return [places for part in parts for places in part]

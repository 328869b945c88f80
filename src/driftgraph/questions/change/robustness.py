"""Whether the top words hold with other seeds and other period boundaries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from numbers import Integral
from typing import Annotated

import numpy as np
import pandas as pd

from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.partition import Partition, by_date, by_period
from driftgraph.columns import About, OfWord, as_table
from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.ingest.periods import Period
from driftgraph.progress import task
from driftgraph.questions.arguments import Words, row_limit, word_list
from driftgraph.questions.change.changes import by_this_method, changes
from driftgraph.questions.measuring import measurer_of, searches_dates, vocabulary_in
from driftgraph.questions.queries import with_notes
from driftgraph.questions.subset import Where, conditions, subset_of
from driftgraph.questions.word_rows import WordRows
from driftgraph.storage.snapshot import Snapshot

_MOST_RUNS, _MOST_WORDS = 100, 300
_WIDEST_SHIFT = 0.45  # of the shorter of the two periods that a boundary parts
_RIVALS = 3  # times the wanted words are measured, so that others can overtake them
_STRENGTH = {"changed": 2, "drifting": 1}


class Robustness(OfWord):
    """How often the top words' verdicts held with other seeds and period boundaries."""

    held: Annotated[int, About("The repeats that gave it the same verdict or, if it was drifting, `changed`.")]
    of: Annotated[int, About("All repeats.")]
    verdict: Annotated[str | None, About("Its verdict in the study.")]
    kind: Annotated[str | None, About("Its kind of change in the study.")]
    same_kind: Annotated[int, About("The repeats that gave it that kind.")]
    score: Annotated[float | None, About("Its score in the study.")]
    lowest_score: Annotated[float | None, About("Its lowest score in a repeat.")]
    best_rank: Annotated[int | None, About("Its best rank in a repeat, among the study's leading words.")]
    worst_rank: Annotated[int | None, About("Its worst.")]
    earliest: Annotated[float | None, About("The earliest date that a repeat gave its change.", year=True)]
    latest: Annotated[float | None, About("The latest.", year=True)]


def shifted(periods: Sequence[Period], share: float) -> list[Period]:
    """The periods with each inner boundary moved, in whole years if they have whole years and are long enough."""
    moved = [periods[0]]
    for before, period in pairwise(periods):
        shorter = min(before.end - before.start, period.end - period.start)
        a_year = 1 if shorter >= 3 and period.start % 1 == 0 else 12
        moved.append(replace(period, start=period.start + round(share * shorter * a_year) / a_year))
    return moved


def _repeats(
    snapshot: Snapshot, rows: np.ndarray, asked: WordRows, chosen: np.ndarray | None, runs: int
) -> Iterator[pd.DataFrame]:
    measurer = measurer_of(snapshot)
    baseline = measurer.baseline if chosen is None else vocabulary_in(snapshot, chosen).baseline
    queries = [*measurer.vocabulary(rows), *map(measurer.query, asked.queries)]
    used = snapshot.document_periods >= 0 if chosen is None else chosen

    def partition(periods: Sequence[Period], period: np.ndarray, seed: int) -> Partition:
        return by_period(Documents.of(snapshot.corpus, np.where(used, period, -1)), snapshot.grouping, periods, seed)

    def moved(share: float, seed: int) -> Partition:
        if searches_dates(snapshot, used):
            documents = Documents.of(snapshot.corpus, np.where(used, snapshot.document_periods, -1))
            return by_date(documents, snapshot.grouping, snapshot.periods, seed, share)
        periods = shifted(snapshot.periods, share)
        period = np.searchsorted([each.start for each in periods[1:]], snapshot.corpus.dates, side="right")
        try:
            return partition(periods, period, seed)
        except TooLittleDataError:  # the shift has left all texts on one side
            return partition(snapshot.periods, snapshot.document_periods, seed)

    with task("Measuring again", runs) as advance:
        for run, share in enumerate(np.linspace(-_WIDEST_SHIFT, _WIDEST_SHIFT, runs), 1):
            repeat = moved(share, (snapshot.settings.seed + run) % 2**32)
            table = measurer.measure(repeat, queries, baseline, summarize=False).table.rename(columns={"text": "word"})
            yield table.assign(rank=table["score"].rank(method="min", ascending=False))
            advance(1)


def _tallied(own: pd.DataFrame, repeats: pd.DataFrame, runs: int) -> pd.DataFrame:
    both = repeats.merge(own[["word", "verdict", "kind"]], on="word", suffixes=("", "_own"))
    stronger = both["verdict"].map(_STRENGTH) > both["verdict_own"].map(_STRENGTH)
    both["held"] = (both["verdict"] == both["verdict_own"]) | stronger
    both["same_kind"] = both["kind"].fillna("") == both["kind_own"].fillna("")
    tallies = both.groupby("word").agg(
        held=("held", "sum"),
        same_kind=("same_kind", "sum"),
        lowest_score=("score", "min"),
        best_rank=("rank", "min"),
        worst_rank=("rank", "max"),
        earliest=("changed_at", "min"),
        latest=("changed_at", "max"),
    )
    return as_table(
        Robustness, own[["word", "verdict", "kind", "score"]].join(tallies, "word", "inner").assign(of=runs)
    )


def robustness(
    snapshot: Snapshot, words: Words | None = None, runs: int = 10, where: Where = None, most: int | None = 20
) -> pd.DataFrame:
    """For `words`, or for the `most` changed. Each repeat is judged against the study's own words."""
    if not isinstance(runs, Integral) or not 2 <= runs <= _MOST_RUNS:
        raise InputError(f"--runs must be a whole number from 2 to {_MOST_RUNS}.")
    snapshot.stage("corpus")
    wanted = word_list(words)
    own = changes(snapshot, row_limit(most) if wanted is None else None, words=wanted, where=where)
    own = own if conditions(where) else by_this_method(snapshot, own)
    if len(own) > _MOST_WORDS:
        raise InputError(f"That is {len(own):,} words, and {_MOST_WORDS} can be repeated. Give --top or fewer --words.")

    def measure() -> pd.DataFrame:
        asked, leading = WordRows.of(snapshot, wanted), changes(snapshot, _RIVALS * max(len(own), 20), where=where)
        rows = np.flatnonzero(snapshot.words["text"].isin([*own["word"], *leading["word"]]))
        table = _tallied(own, pd.concat(_repeats(snapshot, rows, asked, subset_of(snapshot, where), runs)), runs)
        how = f"Each repeat has another seed, and cuts time elsewhere, by up to {_WIDEST_SHIFT:.0%} of a stretch."
        return with_notes(table, *asked.notes, f"{how} The word vectors are not trained again.")

    return snapshot.remembered(("robustness", tuple(own["word"]), runs, conditions(where)), measure).copy()

"""The ranked changes: as the study has them, or measured in some of its texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.change.categories import KINDS, LOOKALIKES, VERDICTS
from driftgraph.columns import About, as_table
from driftgraph.declare import check_choice, listed
from driftgraph.errors import InputError
from driftgraph.progress import note
from driftgraph.questions.arguments import When, Words, row_limit, word_list
from driftgraph.questions.measuring import as_rows, queries_in, vocabulary_in
from driftgraph.questions.queries import as_shown, with_notes
from driftgraph.questions.subset import Where, conditions, documents_where
from driftgraph.questions.word_rows import WordRows
from driftgraph.storage.snapshot import Snapshot


class Change(TypedDict):
    """Words by how much they changed."""

    word: Annotated[str, About("The word, in its commonest spelling.")]
    score: Annotated[
        float | None,
        About(
            "How surely and how far the word left its old contexts for unrelated ones, once phrases, names, "
            "formulae and misreadings are set aside."
        ),
    ]
    q: Annotated[float | None, About("Among words with this q or less, the share expected to differ by chance alone.")]
    verdict: Annotated[
        str | None,
        About(
            "Changed: clearly a change of sense. Drifting: its contexts "
            "differ, but not that clearly. Stable: enough text, and no sizeable change. Too-little-data: there is no "
            "telling."
        ),
    ]
    changed_at: Annotated[float | None, About("The first date after the change.", year=True)]
    earliest: Annotated[float | None, About("The lower end of its 95% interval.", year=True)]
    latest: Annotated[float | None, About("The upper end of its 95% interval.", year=True)]
    shape: Annotated[
        str | None,
        About("How it changed: in a step (abrupt), over a long time (gradual), or only for a while (episode)."),
    ]
    effect: Annotated[float | None, About("How unlike the mean contexts before and after are, from 0 toward 1.")]
    p: Annotated[float | None, About("The chance of so large a difference if nothing changed.")]
    count: Annotated[int | None, About("How often the word occurs in all the texts.")]
    count_before: Annotated[int | None, About("Its uses before the change.")]
    count_after: Annotated[int | None, About("Its uses after it.")]
    core: Annotated[bool, About("Whether it is frequent enough in every period.")]
    likely_name: Annotated[bool, About("Whether it is nearly always a proper name.")]
    kind: Annotated[
        str | None,
        About(
            "Sense: it is used for something else. Topic: the same sense, on other subjects. Phrase, name, formula "
            "or misreading: such uses moved its contexts. Empty if they did not move."
        ),
    ]
    because: Annotated[str | None, About("What shows that kind.")]
    old_use: Annotated[str | None, About("For the top words: a few context words of the use before the change.")]
    new_use: Annotated[str | None, About("The same, of the use after it.")]
    degree: Annotated[
        float | None,
        About("How unrelated annotators would judge an old and a new use, from 0 to 1. It only ranks words."),
    ]
    degree_low: Annotated[float | None, About("The lower end of the degree's 95% interval.")]
    degree_high: Annotated[float | None, About("The upper end of the degree's 95% interval.")]
    shift: Annotated[float | None, About("How surely its contexts moved, for any reason. It ranks the lookalikes.")]
    effect_low: Annotated[float | None, About("The lower end of the effect's 95% interval.")]
    effect_high: Annotated[float | None, About("The upper end of the effect's 95% interval.")]
    moved_at: Annotated[float | None, About("For a lookalike: the first date after it came or went.", year=True)]
    onset: Annotated[float | None, About("When the new use or the episode began, by the texts' own dates.", year=True)]
    onset_low: Annotated[float | None, About("The lower end of the onset's 95% interval.", year=True)]
    onset_high: Annotated[float | None, About("The upper end of the onset's 95% interval.", year=True)]
    until: Annotated[float | None, About("When an episode ended, or a gradual change was complete.", year=True)]
    units_before: Annotated[int | None, About("How many units of evidence use the word before the change.")]
    units_after: Annotated[int | None, About("How many use it after.")]
    new_since: Annotated[float | None, About("When it came into use, if it is all but absent before.", year=True)]
    last_used: Annotated[float | None, About("When it went out of use, if it is all but absent after.", year=True)]
    second_look: Annotated[str | None, About("The language model that looked at the word again, if one did.")]


def _ranked(rows: pd.DataFrame) -> pd.DataFrame:
    return as_table(Change, rows).sort_values(["score", "word"], ascending=[False, True], ignore_index=True)


def _stored(snapshot: Snapshot) -> pd.DataFrame:
    found = pd.read_parquet(snapshot.stage("findings") / "words.parquet")
    return _ranked(found.merge(snapshot.words, on="text").rename(columns={"text": "word"}))


def _raw_between(snapshot: Snapshot, earlier: int, later: int) -> pd.DataFrame:
    links = snapshot.graph.links().query("earlier == @earlier and later == @later")
    table = links.assign(score=1 - links["raw"], verdict="uncorrected", changed_at=snapshot.periods[later].start)
    return table.assign(likely_name=False)


def _ordinals(snapshot: Snapshot, between: Sequence[When] | None) -> list[int]:
    ordinals = sorted(map(snapshot.period, listed(between or ())))
    if between and (len(set(ordinals)) != 2 or len(ordinals) != 2):
        raise InputError(f"--between needs two different periods. The periods are: {', '.join(snapshot.period_names)}.")
    return ordinals


def _chosen(snapshot: Snapshot, ordinals: Sequence[int], where: Where) -> np.ndarray | None:
    """The documents to measure, or None for all, which the study has measured."""
    if not ordinals and not conditions(where):
        return None
    return documents_where(snapshot, where) & (np.isin(snapshot.document_periods, ordinals) | (not ordinals))


def ranking(snapshot: Snapshot, between: Sequence[When] | None = None, where: Where = None) -> pd.DataFrame:
    """Every word. The table is shared, and must not be changed."""
    ordinals = _ordinals(snapshot, between)
    if ordinals and not snapshot.is_corrected and not conditions(where):
        return snapshot.remembered(("ranking", *ordinals), lambda: _ranked(_raw_between(snapshot, *ordinals)))
    if (chosen := _chosen(snapshot, ordinals, where)) is None:
        return snapshot.remembered("ranking", lambda: _stored(snapshot))
    return _ranked(as_rows(snapshot, vocabulary_in(snapshot, chosen, bool(ordinals))).query("count > 0"))


def by_this_method(snapshot: Snapshot, stored: pd.DataFrame) -> pd.DataFrame:
    """Rows of the study's ranking that can stand beside new measurements. Those of an earlier method cannot."""
    if not snapshot.manifest.outline.earlier_method:
        return stored
    note(f"These words are measured by today's method. To renew all: driftgraph run {snapshot.folder.quoted} --add")
    table = as_rows(snapshot, vocabulary_in(snapshot, snapshot.document_periods >= 0))
    return _ranked(pd.concat([table[table["word"].isin(stored["word"])], stored[~stored["word"].isin(table["word"])]]))


def _only_words(snapshot: Snapshot, table: pd.DataFrame, words: Sequence[str]) -> pd.DataFrame:
    """The rows of a user's words. One that the texts lack is listed last, as having too little data."""
    texts = {as_shown(snapshot, word) for word in words}
    found = table[table["word"].isin(texts)]
    lacking = pd.DataFrame({"word": sorted(texts - set(found["word"])), "verdict": "too-little-data", "count": 0})
    return _ranked(pd.concat([found, lacking.assign(core=False, likely_name=False)])) if len(lacking) else found


@dataclass(frozen=True)
class RankingFilter:
    """Which rows are wanted of a ranking of changes, or of the differences between groups."""

    names: bool
    verdict: str | None
    kind: str | None
    limit: int

    def __post_init__(self) -> None:
        check_choice("verdict", self.verdict, VERDICTS)
        check_choice("kind", self.kind, KINDS)

    def __call__(self, table: pd.DataFrame) -> pd.DataFrame:
        if not self.names:
            table = table[~table["likely_name"] & (table["kind"] != "name")]
        if self.kind:
            table = table[table["kind"] == self.kind]
        if self.kind in LOOKALIKES:  # their scores are of what is left without them
            table = table.sort_values("shift", ascending=False, kind="stable")
        if self.verdict:
            table = table[table["verdict"] == self.verdict]
        return table.iloc[: self.limit].reset_index(drop=True)


def changes(
    snapshot: Snapshot,
    top: int | None = 20,
    between: Sequence[When] | None = None,
    words: Words | None = None,
    names: bool = True,
    verdict: str | None = None,
    kind: str | None = None,
    where: Where = None,
) -> pd.DataFrame:
    wanted_rows = RankingFilter(names, verdict, kind, row_limit(top))
    table = ranking(snapshot, between, where)
    if kind and table["shift"].isna().all():
        snapshot.require_kinds()
    if (wanted := word_list(words)) is not None:
        asked = WordRows.of(snapshot, wanted)
        if queries := asked.queries:
            chosen = _chosen(snapshot, _ordinals(snapshot, between), where)
            table = table if chosen is not None else by_this_method(snapshot, table)
            table = _ranked(pd.concat([table, as_rows(snapshot, queries_in(snapshot, queries, chosen, bool(between)))]))
        return with_notes(wanted_rows(_only_words(snapshot, table, wanted)), *asked.notes)
    return wanted_rows(table)

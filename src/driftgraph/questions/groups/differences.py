"""The words that two groups of texts use differently."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import pandas as pd

from driftgraph.columns import About, OfWord, as_table
from driftgraph.errors import InputError, LackingError, TooLittleDataError
from driftgraph.questions.arguments import Words, row_limit, word_list
from driftgraph.questions.change.changes import RankingFilter
from driftgraph.questions.groups.comparing import comparer
from driftgraph.questions.queries import with_notes
from driftgraph.questions.subset import Where, conditions, documents_where, values_of
from driftgraph.questions.word_rows import WordRows
from driftgraph.storage import comparisons
from driftgraph.storage.comparisons import Comparison, Contrast, Summary
from driftgraph.storage.snapshot import Snapshot

_MOST_GROUPS = 8


class Difference(OfWord):
    """Words by how differently two groups use them."""

    score: Annotated[float | None, About("How surely and how far its contexts differ, as in the ranking of changes.")]
    q: Annotated[float | None, About("Among words with this q or less, the share expected to differ by chance alone.")]
    verdict: Annotated[
        str | None,
        About(
            "Changed: the groups clearly use it in different senses. Drifting: its contexts differ, but not that "
            "clearly. Stable: enough text, and no sizeable difference. Too-little-data: there is no telling."
        ),
    ]
    kind: Annotated[str | None, About("What differs: sense, topic, phrase, name, formula or misreading.")]
    because: Annotated[str | None, About("What shows that kind.")]
    field: Annotated[str, About("The field whose values are compared.")]
    group: Annotated[str, About("The first group.")]
    other: Annotated[str, About("The group that it is set against, or the rest.")]
    use: Annotated[str | None, About("For the top words: a few context words of the first group's use.")]
    other_use: Annotated[str | None, About("The same for the other group.")]
    count: Annotated[int, About("The word's uses in the first group, in the texts that are compared.")]
    other_count: Annotated[int, About("The same in the other group.")]
    units: Annotated[int | None, About("How many of the first group's units of evidence use it.")]
    other_units: Annotated[int | None, About("The same for the other group.")]
    effect: Annotated[float | None, About("How unlike the two groups' mean contexts are, from 0 toward 1.")]
    effect_low: Annotated[float | None, About("The lower end of the effect's 95% interval.")]
    effect_high: Annotated[float | None, About("The upper end.")]
    p: Annotated[float | None, About("The chance of so large a difference if there is none.")]
    shift: Annotated[float | None, About("How surely its contexts differ, for any reason. It ranks the lookalikes.")]
    likely_name: Annotated[bool, About("Whether it is nearly always a proper name.")]


@dataclass(frozen=True)
class Compared:
    comparisons: list[Comparison]
    notes: list[str]


def stored(snapshot: Snapshot) -> list[Summary]:
    if "groups" not in snapshot.stages or (
        snapshot.has_texts and not snapshot.folder.is_whole(snapshot.stages["groups"])
    ):
        return []
    return comparisons.summaries(snapshot.stage("groups"))


def _as_spelled(snapshot: Snapshot, asked: Contrast) -> tuple[list[Contrast], list[str]]:
    """What was asked for in the texts' own spelling. Without a first value, that is each group against the rest."""
    values = values_of(snapshot, asked.field)
    asked = replace(asked, field=values.field)
    chosen = documents_where(snapshot, asked.where)
    sizes = np.bincount(values.of_document + 1, snapshot.corpus.documents["tokens"] * chosen, len(values.names) + 1)[1:]
    present = [values.names[at] for at in np.argsort(-sizes, kind="stable") if sizes[at]]
    if len(present) < 2:
        raise TooLittleDataError(f"These texts have one value of {values.field} at most, and groups need two.")
    if asked.first:
        first, second = (name and values.names[values.number(name)] for name in (asked.first, asked.second))
        rest = next(name for name in present if name != first) if len(present) == 2 else None
        return [replace(asked, first=str(first), second=second or rest)], []
    if len(present) == 2:
        return [replace(asked, first=min(present), second=max(present))], []
    more = f"Only the {_MOST_GROUPS} largest of {len(present):,} groups are compared. Name any other to compare it."
    return [replace(asked, first=name) for name in present[:_MOST_GROUPS]], [more] * (len(present) > _MOST_GROUPS)


def _kept_without_texts(snapshot: Snapshot, asked: Contrast) -> list[Contrast]:
    kept = [each.contrast for each in stored(snapshot)]
    fitting = [each for each in kept if each.key == asked.key] or [
        each
        for each in kept
        if each.scope == asked.scope and not asked.second and asked.first.casefold() in ("", each.first.casefold())
    ]
    if not fitting:
        known = "; ".join(f"{each.field} {each.first} {each.second or ''}".strip() for each in kept) or "none"
        raise LackingError(f"A new comparison needs the texts, which {snapshot.folder.path} lacks. It keeps: {known}.")
    return fitting


def _comparison(snapshot: Snapshot, contrast: Contrast) -> Comparison:
    def find() -> Comparison:
        for summary in stored(snapshot):
            if summary.key == contrast.key:
                return comparisons.load(snapshot.stage("groups"), summary)
        return comparer(snapshot, contrast).comparison

    return snapshot.remembered(("comparison", contrast.key), find)


def compare(
    snapshot: Snapshot,
    field: str,
    first: str | None,
    second: str | None,
    within: Words | None,
    where: Where,
    just_one: bool = False,
) -> Compared:
    """From the study's files if it keeps them. Nothing is stored here."""
    if second is not None and first is None:
        raise InputError(f"{second!r} is the second group, and there is no first. Name both, one, or none.")
    fields = tuple(name.strip() for each in word_list(within) or () for name in each.split(","))
    named = "" if first is None else str(first), None if second is None else str(second)
    asked = Contrast(field, *named, fields, conditions(where))
    contrasts, notes = (
        _as_spelled(snapshot, asked) if snapshot.has_texts else (_kept_without_texts(snapshot, asked), [])
    )
    if just_one and len(contrasts) > 1:
        raise InputError(f"Name one or two groups of {field}, such as: {contrasts[0].first} {contrasts[1].first}")
    done = []
    for contrast in contrasts:
        try:
            done.append(_comparison(snapshot, contrast))
        except TooLittleDataError as error:
            if contrast is contrasts[-1] and not done:
                raise
            notes.append(f"{contrast.first} is left out. {error}")
    return Compared(done, notes)


def _rows(snapshot: Snapshot, comparison: Comparison, rows: WordRows) -> pd.DataFrame:
    table, contrast = comparison.words, comparison.summary.contrast
    if rows.queries:
        table = pd.concat([table, comparer(snapshot, contrast).queries(rows.queries)])
    return table.assign(field=contrast.field, group=contrast.first, other=contrast.other)


def differences(snapshot: Snapshot, done: Sequence[Comparison], words: Words | None = None) -> pd.DataFrame:
    rows = WordRows.of(snapshot, word_list(words))
    table = as_table(Difference, pd.concat([_rows(snapshot, each, rows) for each in done]) if done else [])
    table = table.sort_values(["score", "word"], ascending=[False, True])
    notes = [
        note if len(done) == 1 else f"{each.summary.contrast.first}: {note}"
        for each in done
        for note in each.summary.notes
    ]
    return rows.chosen(with_notes(table, *notes), row_limit(None))


def groups(
    snapshot: Snapshot,
    field: str,
    first: str | None = None,
    second: str | None = None,
    within: Words | None = None,
    where: Where = None,
    words: Words | None = None,
    names: bool = True,
    verdict: str | None = None,
    kind: str | None = None,
    top: int | None = 20,
) -> pd.DataFrame:
    wanted_rows = RankingFilter(names, verdict, kind, row_limit(top))
    found = compare(snapshot, field, first, second, within, where)
    table = differences(snapshot, found.comparisons, words)
    return with_notes(wanted_rows(table), *found.notes, *table.attrs["notes"])


def require_stored(snapshot: Snapshot) -> list[Summary]:
    if not (kept := stored(snapshot)):
        raise LackingError(f"{snapshot.folder.path} keeps no comparison of groups. Run `driftgraph groups`.")
    return kept


def kept_differences(snapshot: Snapshot) -> pd.DataFrame:
    tables = [differences(snapshot, [_comparison(snapshot, each.contrast)]) for each in require_stored(snapshot)]
    return pd.concat(tables, ignore_index=True)

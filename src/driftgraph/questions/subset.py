"""Choosing texts by their fields (`--where`), and cutting them into parts (`--by`)."""

from dataclasses import dataclass
from difflib import get_close_matches
from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.columns import About, as_table
from driftgraph.declare import listed
from driftgraph.errors import InputError
from driftgraph.ingest.dates import NO_DATE, month_name
from driftgraph.ingest.formats.table import find_columns, plain_name
from driftgraph.ingest.selection import conditions_of, is_in_range, range_of
from driftgraph.questions.arguments import When, Words
from driftgraph.settings import checked
from driftgraph.storage.snapshot import Snapshot

# "party=Whig", several of those, or {"party": ["Whig", "Federalist"]}
Where = Words | None
_EXAMPLES = 8
_MOST_PARTS = 2000
_MOST_LISTED_VALUES = 300
_TIMES = ("period", "year", "month", "all")


@dataclass(frozen=True)
class Values:
    """One field: each document's number among the `names`, or -1. Values that differ in letter case are one."""

    field: str
    names: list[str]
    of_document: np.ndarray

    def numbers(self, wanted: str) -> list[int]:
        """Of the values that meet a condition."""
        is_range = range_of(wanted) and wanted not in map(str.casefold, self.names)
        within = [at for at, name in enumerate(self.names) if is_in_range(name, wanted)] if is_range else []
        return within or [self.number(wanted)]

    def number(self, value: str) -> int:
        wanted, known = str(value).strip().casefold(), [name.casefold() for name in self.names]
        if wanted in known:
            return known.index(wanted)
        commonest = np.argsort(-np.bincount(self.of_document + 1)[1:], kind="stable")[:_EXAMPLES]
        near = [known.index(name) for name in get_close_matches(wanted[:100], known[:5000], 3, 0.7)]
        shown = ", ".join(self.names[at][:40] for at in near or commonest)
        hint = f"Did you mean: {shown}?" if near else f"Its commonest values are: {shown}."
        raise InputError(f"No text has {self.field}={value}. {hint}")


def _column(snapshot: Snapshot, field: str) -> tuple[str, pd.Series]:
    corpus, plain = snapshot.corpus, plain_name(field)
    if found := field and find_columns(corpus.fields, field, ()):
        return found[0], corpus.field(field)
    if plain == "period":
        return plain, pd.Series(pd.array(snapshot.period_names, "str")[snapshot.document_periods])
    is_dated = corpus.documents["date"] != NO_DATE.label
    if plain == "year" and is_dated.any():
        return plain, (corpus.documents["start"] // 1).astype(int).astype("str").where(is_dated)
    if plain == "date" and is_dated.any():
        return plain, corpus.documents["date"].where(is_dated)
    known = [*corpus.fields, *(["year"] if is_dated.any() else []), "period"]
    raise InputError(f"The texts have no field {field!r}. They have: {', '.join(known)}.")


def values_of(snapshot: Snapshot, field: str) -> Values:
    def read() -> Values:
        name, column = _column(snapshot, field)
        spelled, spellings = pd.factorize(column)
        number = pd.factorize(np.array([each.casefold() for each in spellings], object), sort=True)[0]
        first = np.unique(number, return_index=True)[1]
        return Values(name, spellings[first].tolist(), np.append(number, -1)[spelled])

    return snapshot.remembered(("values", field), read)


def conditions(where: Where) -> tuple[str, ...]:
    """The conditions as FIELD=VALUE, in one order."""
    return tuple(sorted(set(checked({"where": where}).get("where", ()))))


def documents_where(snapshot: Snapshot, where: Where, period: When | None = None) -> np.ndarray:
    """Whether each document has one of the given values in each given field, and lies in `period`."""
    given, chosen = conditions(where), np.ones(len(snapshot.corpus.documents), bool)
    for field, wanted in conditions_of(given).items():
        values = values_of(snapshot, field or "?")
        chosen &= np.isin(values.of_document, [at for each in sorted(wanted) for at in values.numbers(each)])
    if not chosen.any():
        raise InputError(f"No text has all of {', '.join(given)}. Leave one of them out.")
    return chosen if period is None else chosen & snapshot.documents_in(period)


def subset_of(snapshot: Snapshot, where: Where) -> np.ndarray | None:
    """`documents_where`, or None without a condition: then the study's own results hold."""
    return documents_where(snapshot, where) if conditions(where) else None


def two_sides(snapshot: Snapshot, field: str, first: When, second: When | None, where: Where) -> np.ndarray:
    """For each document: 0 if it has the `first` value, 1 if it has the `second` or else any other, and -1 if not."""
    values = values_of(snapshot, field)

    def having(value: When) -> np.ndarray:
        is_period = values.field == "period" and "period" not in snapshot.corpus.fields
        return snapshot.documents_in(value) if is_period else values.of_document == values.number(str(value))

    own = having(first)
    other = ~own & (values.of_document >= 0) if second is None else having(second)
    if (own & other).any():
        raise InputError(f"{first} and {second} are the same texts. Name two different values of {values.field}.")
    return np.where(documents_where(snapshot, where), np.select([own, other], [0, 1], -1), -1)


@dataclass(frozen=True)
class Parts:
    """The texts, cut by time, by a field, or by both. A document that is left out has the part -1."""

    of_document: np.ndarray
    labels: pd.DataFrame  # each part's `period`, `start` and `group`, as far as they apply
    tokens: np.ndarray

    def __len__(self) -> int:
        return len(self.labels)

    def named(self, parts: np.ndarray) -> pd.DataFrame:
        return self.labels.iloc[parts].reset_index(drop=True)


class InPart(TypedDict):
    period: Annotated[str | None, About("The period, year or month. Empty if the texts are not cut by time.")]
    group: Annotated[str | None, About("The value of the field that the texts are cut by, if any.")]


def _times(snapshot: Snapshot, unit: str) -> tuple[np.ndarray, pd.DataFrame]:
    if unit == "period":
        starts = [period.start for period in snapshot.periods]
        return snapshot.document_periods, pd.DataFrame({"period": snapshot.period_names, "start": starts})
    if unit == "all":
        return np.zeros(len(snapshot.document_periods), int), pd.DataFrame({"period": [None], "start": np.nan})
    a_year = 12 if unit == "month" else 1
    steps, number = np.unique(np.floor(snapshot.corpus.dates * a_year).astype(int), return_inverse=True)
    names = [month_name(step * 12 // a_year, whole_years=a_year == 1) for step in steps.tolist()]
    labels = pd.DataFrame({"period": names, "start": steps / a_year})
    labels.iloc[np.unique(number[snapshot.corpus.documents["date"] == NO_DATE.label])] = NO_DATE.label, np.nan
    return number, labels


def cut(snapshot: Snapshot, by: Words, chosen: np.ndarray) -> Parts:
    """Cut the `chosen` documents. `by` is period, year, month or all, or a field, or one of each: "period,party"."""
    names = [name.strip() for each in listed(by) for name in str(each).split(",")]
    times, fields = [name for name in names if name in _TIMES], [name for name in names if name not in _TIMES]
    if len(times) > 1 or len(fields) > 1:
        raise InputError(
            f"--by {','.join(names)} is too much. Give one of {', '.join(_TIMES)}, a field, or one of each."
        )
    time, labels = _times(snapshot, times[0] if times else "all")
    values = values_of(snapshot, fields[0]) if fields else None
    group = values.of_document if values else np.zeros(len(time), int)
    chosen, of_document = chosen & (group >= 0), np.full(len(time), -1)
    keys, of_document[chosen] = np.unique((group * len(labels) + time)[chosen], return_inverse=True)
    if len(keys) > _MOST_PARTS:
        raise InputError(
            f"--by {','.join(names)} makes {len(keys):,} parts, over the limit of {_MOST_PARTS:,}. Use --where."
        )
    labels = labels.iloc[keys % len(labels)].reset_index(drop=True)
    labels["group"] = [values and values.names[at] for at in keys // (time.max() + 1)]
    tokens = np.bincount(of_document + 1, snapshot.corpus.documents["tokens"], len(keys) + 1)[1:]
    return Parts(of_document, labels, tokens.astype(np.int64))


class FieldValue(TypedDict):
    """The values of the texts' fields, by which they can be chosen and compared."""

    field: Annotated[str, About("The field.")]
    values: Annotated[int, About("How many values it has.")]
    value: Annotated[str, About("One of them. At most the 300 with most text are listed.")]
    documents: Annotated[int, About("The texts with that value.")]
    tokens: Annotated[int, About("The words in those texts.")]


def fields(snapshot: Snapshot) -> pd.DataFrame:
    tables = []
    for values in (values_of(snapshot, name) for name in snapshot.corpus.fields):
        number, sizes = values.of_document + 1, snapshot.corpus.documents["tokens"]
        table = {"field": values.field, "values": len(values.names), "value": values.names}
        table |= {"documents": np.bincount(number)[1:], "tokens": np.bincount(number, sizes)[1:]}
        tables.append(pd.DataFrame(table).nlargest(_MOST_LISTED_VALUES, "tokens"))
    return as_table(FieldValue, pd.concat(tables) if tables else [])

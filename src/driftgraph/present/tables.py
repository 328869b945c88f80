"""A study's tables for export, and their codebook."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from inspect import signature
from pathlib import Path

import pandas as pd

from driftgraph.columns import columns_of
from driftgraph.errors import LackingError, TooLittleDataError
from driftgraph.questions.catalog import TABLES, Table
from driftgraph.questions.counts.collocates import Collocate, collocates
from driftgraph.questions.counts.frequency import Frequency, frequency
from driftgraph.questions.queries import as_shown
from driftgraph.questions.sentences import without_paths
from driftgraph.questions.word_rows import WordRows
from driftgraph.storage.outputs import write_file
from driftgraph.storage.snapshot import Snapshot
from driftgraph.storage.tables import TABLE_FORMATS, write_table

_MOST_WITH_COLLOCATES = 100
_TYPES = {"float64": "number", "int64": "whole number", "bool": "true or false", "boolean": "true or false"}


@dataclass(frozen=True)
class Exported:
    name: str
    row: type
    rows: pd.DataFrame


def _rows(snapshot: Snapshot, table: Table, words: list[str] | None) -> pd.DataFrame:
    if words and "words" in signature(table.answer).parameters:
        return table.all_rows(snapshot, words=words)
    rows = table.all_rows(snapshot)
    return rows[rows["word"].isin([as_shown(snapshot, word) for word in words])] if words and "word" in rows else rows


def _about_words(snapshot: Snapshot, words: list[str]) -> list[Exported]:
    found = list(dict.fromkeys(WordRows.of(snapshot, words).wanted or ()))
    if not snapshot.has_texts or not 0 < len(found) <= _MOST_WITH_COLLOCATES:
        return []
    return [
        Exported("collocates", Collocate, pd.concat([collocates(snapshot, query) for query in found])),
        Exported("frequency", Frequency, pd.concat([frequency(snapshot, query) for query in found])),
    ]


def study_tables(snapshot: Snapshot, words: list[str] | None, large: bool) -> list[Exported]:
    """Every table that the study has the data for, the ranking first. `large` ones are more than a sheet holds."""
    tables = []
    for table in sorted(TABLES, key=lambda table: table.file not in ("changes", "groups")):
        if table.file and (large or not table.large) and (len(snapshot.periods) > 1 or not table.dated):
            with suppress(TooLittleDataError, LackingError):
                tables.append(Exported(table.file, table.row, _rows(snapshot, table, words)))
    return tables + _about_words(snapshot, words) if words else tables


def codebook(tables: list[Exported]) -> pd.DataFrame:
    """A row on each table, and one on each of its columns."""
    rows = []
    for table in tables:
        rows.append((table.name, "", "table", table.row.__doc__))
        for column in columns_of(table.row):
            kind = _TYPES.get(column.dtype.lower(), "text")
            rows.append((table.name, column.name, kind, column.about.sentence))
    return pd.DataFrame(rows, columns=["table", "column", "type", "meaning"])


def save_table(table: pd.DataFrame, path: Path) -> None:
    """Write the answer to one question. Its fields have columns of their own, so `metadata` is left out."""
    table = without_paths(table).drop(columns="metadata", errors="ignore")
    write_file(path, tuple(f".{kind}" for kind in TABLE_FORMATS), partial(write_table, table))

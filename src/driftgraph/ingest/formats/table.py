"""What every table has in common: finding its header, its text and its date."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from driftgraph.errors import InputError
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report

# In order of preference, as `plain_name` writes them.
TEXT_NAMES = (
    *("text", "fulltext", "content", "body", "speech", "transcript", "article", "tweet", "message", "sentence"),
    *("texts", "contents", "document", "comment", "abstract", "texte", "texto", "inhalt", "本文"),
)
DATE_NAMES = (
    *("date", "datecreated", "createdat", "created", "createdutc", "published", "publishedat", "publicationdate"),
    *("pubdate", "datepublished", "timestamp", "datetime", "datum", "fecha", "year", "publicationyear", "pubyear"),
    *("jahr", "année", "año", "decade", "period", "when", "time", "日付", "年"),
)
HEADER_ROWS = 30

Row = tuple[str, Mapping[str, Any]]


@lru_cache(maxsize=4096)
def plain_name(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def find_columns(names: Iterable[Any], given: str | None, usual: Sequence[str]) -> list[Any]:
    """The columns that match the user's name or else the usual ones, best first."""
    by_plain = {plain_name(name): name for name in reversed(list(names))}
    return [by_plain[name] for name in ([plain_name(given)] if given else usual) if name in by_plain]


def cell_text(value: object) -> str:
    """A cell as the same string from every format: 1990.0 is "1990" and a missing value is ""."""
    if isinstance(value, str):
        return value.strip()
    if value is None or str(value) in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return value.date().isoformat()
    return str(value)


def date_among(fields: Mapping[str, Any], options: Reading) -> Any:
    """The first date among a document's own attributes."""
    columns = find_columns(fields, options.date_column, DATE_NAMES)
    return next((fields[name] for name in columns if cell_text(fields[name])), None)


def header_row(rows: Sequence[Sequence[Any]], given: str | None, usual: Sequence[str]) -> int | None:
    """The row that names a wanted column. Titles and notes may stand above it."""
    found = [at for at, row in enumerate(rows) if find_columns([c for c in row if len(str(c)) < 200], given, usual)]
    return next(
        (at for at in found if sum(bool(cell_text(cell)) for cell in rows[at]) > 1), found[0] if found else None
    )


def named_rows(
    name: str, numbered: Iterator[tuple[str, Sequence[Any]]], given: str | None, usual: Sequence[str]
) -> Iterator[Row]:
    """Rows of cells -> rows keyed by the header. If no row names a wanted column, the first is the header."""
    filled = ((place, row) for place, row in numbered if any(cell_text(cell) for cell in row))
    head = list(islice(filled, HEADER_ROWS))
    if not head:
        return
    at = header_row([row for _, row in head], given, usual) or 0
    header: list[str] = []
    for index, cell in enumerate(head[at][1], 1):
        title = cell_text(cell) or f"column {index}"
        header.append(f"{title} {index}" if title in header else title)
    for rows in (head[at + 1 :], filled):
        for place, row in rows:
            if any(cell_text(cell) for cell in row[len(header) :]):
                raise InputError(
                    f"{name}, {place} has {len(row)} cells, but the header has {len(header)}. "
                    "Put quotation marks around any text that contains the separator."
                )
            yield place, dict(zip(header, [*row, *[None] * len(header)], strict=False))


def _missing(name: str, what: str, given: str | None, columns: Iterable[Any]) -> InputError:
    shown = ", ".join(repr(str(column)[:30]) for column in islice(columns, 20))
    wanted = f"column {given!r}" if given else f"{what} column with a usual name"
    return InputError(f"{name} has no {wanted}. It has: {shown}. Name the right one with --{what}-column.")


def records(name: str, rows: Iterable[Row], options: Reading, report: Report) -> Iterator[Record]:
    """Make a record of each row. Columns other than the text and the date become metadata."""
    layouts: dict[tuple[Any, ...], tuple[Any, list[Any]]] = {}
    for number, (place, row) in enumerate(rows):
        columns = tuple(row)
        if columns not in layouts:
            texts = find_columns(columns, options.text_column, TEXT_NAMES)
            dates = find_columns(columns, options.date_column, DATE_NAMES)
            layouts[columns] = (texts[0] if texts else None, dates)
            if texts:
                dated = f"date from {' or else '.join(map(repr, dates))}" if dates else "no date column"
                report.understand(f"text from {texts[0]!r}, {dated}")
        text_column, date_columns = layouts[columns]
        date_column = next((column for column in date_columns if cell_text(row[column])), None)
        text = row.get(text_column)
        if isinstance(text, list):
            text = "\n\n".join(map(cell_text, text))
        metadata = {
            str(column).strip(): value
            for column, cell in row.items()
            if column not in (text_column, date_column) and (value := cell_text(cell))
        }
        # A row whose date is blank is undated. It must not take the date in its file's name.
        date = row[date_column] if date_column is not None else "" if date_columns else None
        if date is None and any(known for _, known in layouts.values()):
            date = ""
        if number == 1000 and all(text is None for text, _ in layouts.values()):
            break
        yield Record(cell_text(text), date, metadata, place)
    if layouts and all(text is None for text, _ in layouts.values()):
        raise _missing(name, "text", options.text_column, next(iter(layouts)))
    if layouts and options.date_column and not any(dates for _, dates in layouts.values()):
        raise _missing(name, "date", options.date_column, next(iter(layouts)))

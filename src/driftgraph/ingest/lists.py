"""The small tables that go with a corpus: a spelling map, and lists of words or terms."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from driftgraph.errors import InputError
from driftgraph.ingest.formats import FORMATS, delimited, table
from driftgraph.ingest.records import Report
from driftgraph.ingest.sources import Source, single_source

_HEADINGS = ("word", "words", "term", "terms", "variant", "from", "old")


def cell_rows(source: Source, usual: Sequence[str] = ()) -> Iterator[tuple[str, Sequence[Any]]]:
    """The rows of a CSV file, a TSV file or a workbook."""
    if source.suffix in FORMATS["xlsx"].suffixes:
        from driftgraph.ingest.formats.spreadsheet import sheets

        return next(sheets(source, None, usual, Report()), iter(()))
    return delimited.cells(source, None, usual)


def _entries(path: str | Path, comment: str = "#") -> list[tuple[str, list[str]]]:
    rows = [
        (place, cells)
        for place, row in cell_rows(single_source(path))
        if (cells := [text for cell in row if (text := table.cell_text(cell))]) and not cells[0].startswith(comment)
    ]
    has_heading = rows and Path(path).suffix != ".txt" and table.plain_name(rows[0][1][0]) in _HEADINGS
    return rows[1:] if has_heading else rows


def read_list(path: str | Path, comment: str = "#") -> list[str]:
    """The first cell of each row that does not start with `comment`."""
    return [cells[0] for _, cells in _entries(path, comment)]


def read_spelling(path: str | Path) -> dict[str, str]:
    """Pairs of a variant and its standard spelling, in two columns or as "Theil -> Teil"."""
    spelling = {}
    for place, cells in _entries(path):
        pair = cells if len(cells) > 1 else re.split(r"\s*(?:->|→|=)\s*|\s+", cells[0])
        if len(pair) != 2:
            raise InputError(f"{path}, {place} is not a pair of spellings. Write it as: Theil,Teil")
        spelling[pair[0]] = pair[1]
    return spelling

"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from driftgraph.ingest.archives import zipped_document
from driftgraph.ingest.formats import table
from driftgraph.ingest.records import Report
from driftgraph.ingest.refusals import DamagedError
from driftgraph.ingest.sources import Source

Cells = Iterator[tuple[str, Sequence[Any]]]


def sheets(source: Source, given: str | None, usual: Sequence[str], report: Report) -> Iterator[Cells]:
    """Each sheet that names a wanted column, or else the first."""
    data = source.whole()
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipped_document(source.name, data, "workbook", source.allowance):
            pass  # it is within the limits
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        filled = {
            name: sheet
            for name in book.sheet_names
            if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height
        }
    except CalamineError as error:
        raise DamagedError(f"{source.name} is not a readable workbook ({error}). Open it and save it again.") from error
    wanted = [
        name
        for name, sheet in filled.items()
        if table.header_row(sheet.to_python(nrows=table.HEADER_ROWS), given, usual) is not None
    ] or list(filled)[:1]
    for name in filled:
        if name not in wanted:
            report.count("Sheets without a text column, left out", f"{source.name}, sheet {name}")
    for name in wanted:
        yield ((f"sheet {name}, row {number}", row) for number, row in enumerate(filled[name].iter_rows(), 1))


def tables(source: Source, given: str | None, usual: Sequence[str], report: Report) -> Iterator[Iterator[table.Row]]:
    return (table.named_rows(source.name, cells, given, usual) for cells in sheets(source, given, usual, report))

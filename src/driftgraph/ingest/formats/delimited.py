"""CSV and TSV, with commas, semicolons, tabs or bars."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from driftgraph.errors import InputError
from driftgraph.ingest.formats import table
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.sources import MAX_LINE, Source

_DELIMITERS = ",\t;|"


def recognizes(head: list[str], options: Reading) -> bool:
    """Whether a .txt file is a table, as a spreadsheet's "Unicode text" is."""
    cells = head[0][:2000].split("\t") if head else []
    has_text = table.find_columns(cells, options.text_column, table.TEXT_NAMES)
    return bool(has_text and table.find_columns(cells, options.date_column, table.DATE_NAMES))


def _delimiter(head: list[str], given: str | None, usual: Sequence[str]) -> str:
    """The separator under which a header appears, or else the commonest in the first line."""

    def fitness(delimiter: str) -> tuple[bool, int]:
        rows = [line[:20_000].split(delimiter) for line in head if line.strip()] or [[]]
        at = table.header_row(rows, given, usual)
        return at is not None, len(rows[at or 0])

    return max(_DELIMITERS, key=fitness)


def _parse(source: Source, lines: Iterator[str], delimiter: str, quoted: bool) -> Iterator[tuple[str, list[str]]]:
    csv.field_size_limit(MAX_LINE)
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True)  # type: ignore[arg-type]
    line = 1
    try:
        for row in reader:
            yield f"line {line}", row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{source.name}, line {line} is not valid CSV ({error}). Look there for a stray quotation mark, "
            "or check that the file is whole."
        ) from error


def _uses_quotes(source: Source) -> bool:
    """Spreadsheets quote the cells of a TSV file; scripts often leave quotation marks as they stand."""
    try:
        widths = {len(row) for _, row in _parse(source, source.lines(), "\t", quoted=True) if len(row) > 1}
    except InputError:
        return False
    return len(widths) <= 1 or len({line.count("\t") for line in source.lines() if "\t" in line}) > 1


def cells(source: Source, given: str | None = None, usual: Sequence[str] = ()) -> Iterator[tuple[str, list[str]]]:
    """Each row's place and cells."""
    lines = source.lines()
    head = list(islice(lines, table.HEADER_ROWS))
    delimiter = _delimiter(head, given, usual)
    return _parse(source, chain(head, lines), delimiter, quoted=delimiter != "\t" or _uses_quotes(source))


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    wanted = options.text_column, table.TEXT_NAMES
    return table.records(source.name, table.named_rows(source.name, cells(source, *wanted), *wanted), options, report)

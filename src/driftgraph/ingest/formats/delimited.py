"""CSV and TSV, with commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from driftgraph.errors import InputError
from driftgraph.ingest.formats import table
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Report
from driftgraph.ingest.sources import MAX_LINE, Source

_DELIMITERS = ",\t;|"
_HEAD_LINES = 200
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE | re.DOTALL)  # Excel's

_ESCAPED_QUOTE = re.compile(rb'\\"[^",;\t|\r\n]')
_OPEN_CELL = re.compile(rb'[,;\t|\n]"[^"]*+\Z')

Cells = Iterator[tuple[str, list[str]]]


def recognizes(head: list[str], options: Reading) -> bool:
    """Whether a .txt file is a table, as a spreadsheet's "Unicode text" is: it starts with titles, one for texts."""
    for delimiter in _DELIMITERS if head else ():
        titles = [title.strip('" ') for title in head[0][:2000].split(delimiter)]
        if len(titles) > 1 and table.find_columns(titles, options.text_column, table.TEXT_NAMES):
            is_dated = table.find_columns(titles, options.date_column, table.DATE_NAMES)
            if is_dated or (len(head) > 1 and delimiter in head[1] and " " not in head[0].strip()):
                return True
    return False


def _reader(lines: Iterable[str], delimiter: str, quoted: bool, strict: bool = True) -> Any:
    csv.field_size_limit(MAX_LINE)
    if not quoted:
        return csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE)
    return csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)


def _delimiter(head: list[str], given: str | None, usual: Sequence[str]) -> str:
    """The separator that makes the first header with rows as wide as itself. Prose has commas, but not evenly."""

    def fitness(delimiter: str) -> tuple[bool, bool, bool, int, float, int]:
        fits = []
        for quoted in (True, False) if delimiter in "\t|" else (True,):
            found = [row for row in _reader(short, delimiter, quoted, strict=False) if row] or [[]]
            at = table.header_row(found[: table.HEADER_ROWS], given, usual)
            width = len(found[at]) if at is not None else Counter(map(len, found)).most_common(1)[0][0]
            evenness = sum(len(row) == width for row in found[at:]) / len(found[at:])
            is_named = at is not None
            fits.append((is_named and width > 1, is_named or width > 1, evenness > 0.8, -(at or 0), evenness, width))
        return max(fits)

    # The middle of a long line is prose, and the parts on either side hold the separators and quotation marks.
    short = [
        line if len(line) < 4000 else line[:2000] + '"' * (line[2000:-2000].count('"') % 2) + line[-2000:]
        for line in head
    ]
    return max(_DELIMITERS, key=fitness)


def _parse(source: Source, lines: Iterable[str], delimiter: str, quoted: bool, first_line: int = 1) -> Cells:
    reader, line = _reader(lines, delimiter, quoted), first_line
    try:
        for row in reader:
            yield f"line {line}", row
            line = reader.line_num + first_line
    except csv.Error as error:
        raise InputError(
            f"{source.name}, line {line} is not valid CSV ({error}). Look there for a stray quotation mark, "
            "or check that the file is whole."
        ) from error


def _uses_quotes(source: Source, delimiter: str) -> bool:
    """Spreadsheets quote the cells of a TSV file; scripts often leave quotation marks as they stand.

    The file decides: it is quoted if it can be read so, and if no cell in quotes has swallowed whole rows.
    """
    if not any('"' in part for part in source.lines(1 << 20)):
        return False
    try:
        widths = Counter(len(row) for _, row in _parse(source, source.lines(), delimiter, quoted=True) if row)
    except InputError:
        return False
    usual, lines = max(widths, key=widths.__getitem__, default=1), 0
    for line in islice(source.lines(), 1, None):  # the first may be a title
        if not line.isspace() and line.count(delimiter) + 1 != usual:
            return True
        lines += not line.isspace()
    return usual == 1 or lines < widths.total()


def _with_whole_last_cell(found: Cells, delimiter: str, given: str | None, usual: Sequence[str]) -> Cells:
    """Without quotes, a separator inside the text splits it. In the last column, nothing else can be meant."""
    width = 0
    for place, row in found:
        if not width and len(row) > 1:
            width = len(row) if table.find_columns(row[-1:], given, usual) else -1
        yield place, [*row[: width - 1], delimiter.join(row[width - 1 :])] if 0 < width < len(row) else row


def _has_escapes(source: Source) -> bool:
    """R's write.table and Spark put a backslash before a quotation mark. Doubled marks cannot look like that."""
    found = _ESCAPED_QUOTE.search(source.head) if b"\\" in source.head else None
    return bool(found and _OPEN_CELL.search(source.head[max(0, found.start() - 100_000) : found.start()]))


def cells(source: Source, given: str | None = None, usual: Sequence[str] = (), quoted: bool | None = None) -> Cells:
    """Each row's place and cells."""
    lines = source.lines()
    if source.head.startswith(b"```"):  # pasted from Markdown
        lines = ("\n" if line.startswith("```") else line for line in lines)
    is_escaped = quoted is not False and _has_escapes(source)
    if is_escaped:
        lines = (line.replace('\\"', '""') for line in lines)
    head = list(islice(lines, _HEAD_LINES))
    declared = _SEPARATOR_LINE.fullmatch(head[0]) if head else None
    if declared and declared[1] in '"\n\r':
        declared = None
    delimiter = declared[1] if declared else _delimiter(head, given, usual)
    if quoted is None:
        quoted = delimiter not in "\t|" or is_escaped or _uses_quotes(source, delimiter)
    skipped = int(bool(declared))
    found = _parse(source, chain(head[skipped:], lines), delimiter, quoted, 1 + skipped)
    return found if quoted else _with_whole_last_cell(found, delimiter, given, usual)


def tables(source: Source, given: str | None, usual: Sequence[str], report: Report) -> Iterator[Iterator[table.Row]]:
    yield table.named_rows(source.name, cells(source, given, usual), given, usual)

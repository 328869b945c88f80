"""A table that gives texts their dates and other fields. The column that links the two is found by its values."""

import posixpath
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from driftgraph.errors import InputError
from driftgraph.ingest.dates import parse_date
from driftgraph.ingest.formats import FORMATS, columns, table
from driftgraph.ingest.formats.recognition import first_table, format_of
from driftgraph.ingest.formats.table import cell_text, find_columns, plain_name
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.sources import Source

_FILE_NAMES = ("file", "filename", "path", "filepath", "fileid", "id", "textid", "docid", "name", "document")
_SUFFIXES = {suffix for known in FORMATS.values() for suffix in known.suffixes if suffix}
_LEAST_DISTINCT = 0.9
_SAMPLE_ROWS = 200


def is_metadata_table(source: Source) -> bool:
    is_table = any(source.suffix in FORMATS[name].suffixes for name in ("csv", "xlsx"))
    return is_table and source.plain_path.stem.lower() == "metadata"


def _key(value: str) -> str:
    """A Mac stores the "é" of a file's name as two characters, and a spreadsheet drops the zeros of 007."""
    key = unicodedata.normalize("NFC", value).replace("\\", "/").removeprefix("./").casefold()
    return key.lstrip("0") or key if key.isdecimal() else key


def _without_suffix(key: str) -> str:
    stem, suffix = posixpath.splitext(key)
    return _key(stem) if suffix in _SUFFIXES else key


@lru_cache(maxsize=1)
def _file_keys(path: tuple[str, ...], plain_name: str) -> list[str]:
    """The ways in which a table may name a file, the fullest first."""
    names = (path[-1], plain_name, posixpath.splitext(plain_name)[0])
    return [_key("/".join([*path[cut:-1], name])) for cut in range(len(path)) for name in names]


@dataclass(frozen=True)
class _Link:
    """The table's `column` holds the texts' `field`, or their files' names if that is None."""

    field: str | None
    column: str

    def __str__(self) -> str:
        return f"{self.column!r} to {'the names of the files' if self.field is None else repr(self.field)}"


class MetadataTable:
    def __init__(self, source: Source, options: Reading, report: Report) -> None:
        self.name, self.folder, self.report = source.name, source.path.parent, report
        field, _, column = (options.key_column or "").rpartition("=")
        self._given_field, self._given_date = field or column, options.date_column
        source = replace(source, given_encoding=None)
        name = format_of(source, Reading())
        name = name if name and FORMATS[name].is_table else "csv"
        found = first_table(source, name, column or None, (*_FILE_NAMES, *table.DATE_NAMES))
        self._rows = [{str(n): text for n, cell in row.items() if (text := cell_text(cell))} for _, row in found]
        names = list(dict.fromkeys(name for row in self._rows for name in row))
        self._dates = columns.date_columns(self.name, names, self._rows[:_SAMPLE_ROWS], options.date_column)
        usual = find_columns(names, column, _FILE_NAMES)
        if column and not usual:
            raise InputError(columns.missing_column(self.name, "key", column, names))
        others = [] if column else [name for name in names if name not in usual and name not in self._dates.columns]
        self._usual = usual
        self._indexes = {name: index for name in (*usual, *others) if (index := self._index(name, name in usual))}
        self._columns, self._matched, self._missed = names, 0, 0

    def _index(self, column: str, is_usual: bool) -> dict[str, int]:
        """Each value's row, if the column tells the rows apart. A file may be listed under another suffix."""
        keys = {at: _key(row[column]) for at, row in enumerate(self._rows) if column in row}
        index = {key: at for at, key in keys.items()}
        if not is_usual and len(index) < _LEAST_DISTINCT * len(keys):
            return {}
        for at, key in keys.items():
            if is_usual and column == self._usual[0] and self._rows[at] != self._rows[index[key]] and "/" not in key:
                self.report.count("Keys that the metadata table repeats, of which the last counts", f"{column} {key}")
        names = {posixpath.basename(key): at for key, at in index.items()}
        stems = {_without_suffix(key): at for key, at in (names | index).items()}
        return stems | names | index if len(names) == len(index) else stems | index

    def _links(self, source: Source | None, record: Record) -> Iterator[tuple[_Link, int]]:
        """Every way in which a row fits the record. A field in common comes before a file's name."""
        fields = {plain_name(name): name for name in record.metadata}
        for column, index in self._indexes.items():
            field = fields.get(plain_name(self._given_field or column))
            field = field or (fields.get("id") if column in self._usual else None)
            if field and (row := index.get(_key(record.metadata[field]))) is not None:
                yield _Link(field, column), row
        names = _file_keys(source.path.parts, source.plain_path.name) if source else []
        for column, index in self._indexes.items():
            if (row := next((index[name] for name in names if name in index), None)) is not None:
                yield _Link(None, column), row

    def _row(self, source: Source | None, record: Record) -> dict[str, str] | None:
        links = list(self._links(source, record))
        if not links:
            return None
        links = [pair for pair in links if (pair[0].field is None) == (links[0][0].field is None)]
        link, row = links[0]
        is_sure = link.field is None and link.column in self._usual and plain_name(link.column) != "id"
        if not is_sure and (other := next((other for other, at in links if at != row), None)):
            raise InputError(
                f"{self.name} can be joined by {link} or by {other}, and they lead to different rows. "
                "Name the right column with --key-column."
            )
        dated = f", date from its {self._dates}" if self._dates.columns else ""
        self.report.understand(f"metadata joined by {link}{dated}")
        return self._rows[row]

    def describe(self, source: Source | None, record: Record) -> bool:
        """Give the record its row's fields, and its date, which outranks the record's own. Say if it has a row."""
        row = self._row(source, record)
        self._matched += row is not None
        if row is None:
            self._missed += 1
            return False
        if self._given_date and not self._dates.columns and record.date is None:
            raise InputError(columns.missing_column(self.name, "date", self._given_date, self._columns))
        _, date = self._dates.of(row)
        if date and (parse_date(date) or record.date is None):
            record.date = date
        record.metadata |= row
        return True

    def check_used(self) -> None:
        if self._missed and not self._matched:
            raise InputError(
                f"No row of {self.name} fits a text: none of its columns ({', '.join(self._columns[:20])}) holds the "
                "files' names or a field of the texts. Add a column 'file', or give --key-column FIELD=COLUMN."
            )

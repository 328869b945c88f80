"""The rows of any table -> records. Columns other than the text and the date become metadata."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from driftgraph.errors import InputError
from driftgraph.ingest.dates import Parsed
from driftgraph.ingest.formats import columns, table
from driftgraph.ingest.formats.columns import DateColumns, Nested
from driftgraph.ingest.formats.table import Row, cell_text, find_columns, plain_name
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.refusals import DamagedError, NotTextsError

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 200, 8 << 20
_DEEPEST = 4
_MOST_NESTED_FIELDS = 100  # a larger object is a table of its own, such as the counts of words
_MOST_COLUMNS, _MOST_WITH_NESTED = 5000, 300
_RESERVED = frozenset((*table.TEXT_NAMES, *table.DATE_NAMES))


def flat(item: Mapping[Any, Any], prefix: str = "", depth: int = 0) -> dict[Any, Any]:
    """Spell out the fields of nested objects: {"meta": {"year": 1900}} has the field "meta.year"."""
    fields = {}
    for key, value in item.items():
        name = Nested(f"{prefix}{key}") if prefix else key
        # MongoDB wraps a value as {"$date": ...}, and WordPress as {"rendered": ...}.
        while isinstance(value, dict) and (wrapper := next(iter(value), None)) in ("$date", "$numberLong", "rendered"):
            value = value[wrapper]
        if not isinstance(value, dict):
            fields[name] = value
        elif depth < _DEEPEST and len(value) <= _MOST_NESTED_FIELDS and not str(key).endswith(("Count", "_counts")):
            fields |= flat(value, f"{name}.", depth + 1)
    return fields


def _sampled(rows: Iterator[Row]) -> list[Row]:
    head, size = [], 0
    for place, row in rows:
        head.append((place, row))
        size += sum(len(cell) for cell in row.values() if isinstance(cell, str))
        if len(head) == _SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
            break
    return head


class _Layout:
    """What the columns of one table are for. Rows of JSON may bring further columns at any time."""

    def __init__(self, name: str, head: list[Row], options: Reading, report: Report) -> None:
        self.name, self.options, self.report = name, options, report
        self.sample = [row for _, row in head]
        self.fields: dict[Any, str] = {}
        self._taken: set[Any] = set()
        self.texts: list[Any] = []
        self.dates = DateColumns()
        self._take_in(column for row in self.sample for column in row)
        self._choose()

    def _take_in(self, names: Iterable[Any]) -> list[Any]:
        """Name each new column as a field. A nested one goes by its last part, if that is free and not misleading."""
        unseen = [column for column in dict.fromkeys(names) if column not in self.fields]
        self._taken.update(unseen)
        new = []
        for column in unseen:
            if not isinstance(column, Nested) or plain_name(column.leaf) in _RESERVED or self._is_given(column):
                self.fields[column] = str(column).strip()
            elif len(self.fields) < _MOST_WITH_NESTED:
                self.fields[column] = str(column) if column.leaf in self._taken else column.leaf
                self._taken.add(self.fields[column])
            else:  # objects that are keyed by ids would bring new fields without end
                self._taken.discard(column)
                self.report.understand(f"nested fields past the first {_MOST_WITH_NESTED} are not kept")
                continue
            new.append(column)
        if len(self.fields) > _MOST_COLUMNS:
            raise NotTextsError(f"{self.name} has over {_MOST_COLUMNS:,} columns, the limit. Keep those that matter.")
        return new

    def _is_given(self, column: Nested) -> bool:
        given = (self.options.text_column, self.options.date_column)
        return any(name and find_columns((column, column.leaf), name, ()) for name in given)

    def _choose(self) -> None:
        names, options = list(self.fields), self.options
        self.texts = columns.text_columns(self.name, names, self.sample, options.text_column)
        if not self.texts:
            return
        self.dates = columns.date_columns(self.name, names, self.sample, options.date_column, ask=not options.dates)
        if options.date_origin:  # the years in a second column are no days
            self.dates = DateColumns(self.dates.columns[:1])
        dated = f", date from {self.dates}" if self.dates.columns and not options.dates else ""
        self.report.understand(f"text from {' or else '.join(map(repr, self._texts_in_use()))}{dated}")

    def _texts_in_use(self) -> list[Any]:
        used = {self.text_column(row) for row in self.sample}
        return [column for column in self.texts if column in used] or self.texts[:1]

    def meet(self, row: Mapping[Any, Any]) -> None:
        new = [column.leaf if isinstance(column, Nested) else column for column in self._take_in(row)]
        given = [plain_name(name) for name in (self.options.text_column, self.options.date_column) if name]
        if find_columns(new, None, (*given, *table.TEXT_NAMES, *table.DATE_NAMES)):
            self.sample.append(row)
            self._choose()

    def text_column(self, row: Mapping[Any, Any]) -> Any:
        """The first text column that the row has. A whole text that is blank gives way to the short one."""
        for column in self.texts:
            if column in row and (plain_name(column)[-8:] != "fulltext" or "text" not in row or cell_text(row[column])):
                return column
        return None

    def no_texts(self) -> InputError:
        """Prose with dates may well be meant to be read, so it is not passed over as lightly as a side file."""
        names = list(self.fields)
        has_prose = any(columns.words_a_row(self.sample, column) >= 20 for column in names)
        is_meant = has_prose and not self.options.text_column and find_columns(names, None, table.DATE_NAMES)
        message = columns.missing_column(self.name, "text", self.options.text_column, names)
        return DamagedError(message) if is_meant else NotTextsError(message)

    def date_without_column(self, named: Parsed | None) -> str | None:
        """None lets the rows take the date in their file's name, and "" leaves them undated."""
        names, options = list(self.fields), self.options
        if self.dates.columns or options.dates:
            return None
        if options.date_column and not options.metadata:
            raise InputError(columns.missing_column(self.name, "date", options.date_column, names))
        other = columns.contradicting_column(names, self.sample, named.either) if named else None
        if named and other and not options.metadata:
            raise InputError(
                f"{self.name} has a date in its name, but other dates in the column {other!r}. Give --date-column "
                f"{other} to use those, or --date {named.either.label}."
            )
        return "" if other else None


def records(
    name: str, rows: Iterable[Row], options: Reading, report: Report, named: Parsed | None = None
) -> Iterator[Record]:
    rows = iter(rows)
    head = _sampled(rows)
    if not head:
        return
    layout = _Layout(name, head, options, report)
    if not layout.texts:
        raise layout.no_texts()
    otherwise, fields = layout.date_without_column(named), layout.fields
    for place, row in chain(head, rows):
        if not row.keys() <= fields.keys():
            layout.meet(row)
        text_column = layout.texts[0] if len(layout.texts) == 1 else layout.text_column(row)
        # A row whose date is blank is undated. It must not take the date in its file's name.
        date_column, date = layout.dates.of(row) if layout.dates.columns else (None, otherwise)
        metadata = {
            fields[column]: value
            for column, cell in row.items()
            if column in fields
            and column != date_column
            and column != text_column
            and (column != "text" or options.text_column)
            if (value := cell.strip() if isinstance(cell, str) else cell_text(cell))
        }
        yield Record(columns.text_of(row.get(text_column)), date, metadata, place)

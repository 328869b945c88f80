"""Inputs -> dated documents. What cannot be used is counted in the report, never dropped in silence."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from driftgraph.errors import InputError
from driftgraph.ingest.dates import Parsed, date_in_name, parse_date, years
from driftgraph.ingest.formats import FORMATS, format_of, read_source, table
from driftgraph.ingest.lists import MetadataTable, is_metadata_table
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Document, Record, Report
from driftgraph.ingest.selection import select
from driftgraph.ingest.sources import Source, single_source, sources_of

# A path, a data frame, or an iterable of mappings or of (date, text) pairs.
Input = str | os.PathLike[str] | Iterable[Any]

UNDATED = "Texts without a date, left out"
_MOST_WAITING = 50_000


def is_path(given: Input) -> bool:
    return isinstance(given, str | os.PathLike)


def _object_rows(given: Any) -> Iterator[table.Row]:
    if hasattr(given, "itertuples"):
        frame = given.reset_index() if any(given.index.names) else given
        given = (dict(zip(frame.columns, row, strict=True)) for row in frame.itertuples(index=False, name=None))
    for number, item in enumerate(given, 1):
        if isinstance(item, tuple | list) and len(item) == 2:
            item = {"date": item[0], "text": item[1]}
        if not isinstance(item, Mapping):
            raise InputError(f"Item {number} of the texts is a {type(item).__name__}. Give dicts or (date, text).")
        yield f"row {number}", item


def _file_records(
    source: Source, name: str, options: Reading, report: Report, tables: list[MetadataTable]
) -> Iterator[Record]:
    """A file's records. A metadata table's date outranks the file's own, and that the one in its path."""
    names = [source.plain_path.stem, *reversed(source.path.parts[:-1])]
    named = next(filter(None, map(date_in_name, names)), None)
    for record in read_source(source, name, options, report):
        for metadata in tables:
            fields = metadata.fields_for(source, record.metadata.get("id"))
            record.date = table.date_among(fields, options) or record.date
            record.metadata |= fields
        if record.date is None and named:
            record.date = named.label
        yield record


def _path_records(path: Path, options: Reading, report: Report) -> Iterator[tuple[str, Record]]:
    is_collection = path.is_dir() or path.suffix.lower() == ".zip"
    named_table = options.metadata and Path(options.metadata)
    if named_table:
        tables = [MetadataTable(single_source(named_table))]
    else:
        tables = [MetadataTable(source) for source in sources_of(path) if is_collection and is_metadata_table(source)]
    for source in sources_of(path, options.encoding):
        if is_collection and (
            is_metadata_table(source) or (named_table and named_table.resolve() == Path(source.name).resolve())
        ):
            continue
        aside = is_collection and source.plain_path.stem.upper() in ("README", "LICENSE", "LICENCE")
        name = None if aside else format_of(source, options)
        if name:
            report.understand(f"format {name}")
            yield from ((source.name, record) for record in _file_records(source, name, options, report, tables))
        elif is_collection:
            report.count("Files that are not texts, left out", source.name)
        else:
            raise InputError(
                f"{source.name} is of no known format. Name one with --input-format: {', '.join(FORMATS)}."
            )


def _place(name: str, record: Record) -> str:
    return f"{name}, {record.place}" if record.place else name


def _dated(records: Iterable[tuple[str, Record]], options: Reading, report: Report) -> Iterator[Document]:
    """Date the records of one input. Those like 01/02/2024 wait until another shows which number is the month."""
    order, shown_by = options.date_order, "--date-order"
    waiting: list[tuple[Record, Parsed, str]] = []

    def release() -> Iterator[Document]:
        for record, parsed, place in waiting:
            date = parsed.day_first if order == "dmy" else parsed.month_first
            if date and order is None:  # the year is certain, and is all that most studies need
                report.unsettled_order = report.unsettled_order or f"{place}: {record.date}"
                date = years(int(date.start))
            assert date is not None
            yield Document(record, date, place)
        waiting.clear()

    for name, record in records:
        place = _place(name, record)
        parsed = None if record.date is None else parse_date(record.date)
        if record.is_empty:
            report.count("Empty texts, left out", place)
            continue
        if parsed is None:
            value = table.cell_text(record.date)[:40]
            report.count(UNDATED, f"{place}: {value!r}" if value else place)
            continue
        if parsed.short_year:
            report.count("Two-digit years, read as the latest past year that fits", f"{place}: {record.date}")
        if parsed.month_first and parsed.month_first == parsed.day_first:
            yield Document(record, parsed.month_first, place)
            continue
        if not (parsed.month_first and parsed.day_first):
            shown = "mdy" if parsed.month_first else "dmy"
            if order not in (None, shown):
                raise InputError(
                    f"{place}: {record.date} has day and month in another order than {shown_by}. "
                    "Write all dates in one order, or as YYYY-MM-DD."
                )
            order, shown_by = shown, shown_by if order else f"{place} ({record.date})"
        waiting.append((record, parsed, place))
        if order or len(waiting) > _MOST_WAITING:
            yield from release()
    yield from release()


def _given_date(records: Iterable[tuple[str, Record]], date: str) -> Iterator[tuple[str, Record]]:
    if parse_date(date) is None:
        raise InputError(f"--date {date} is not a date. Write a year, a range such as 1810-1860, or YYYY-MM-DD.")
    for name, record in records:
        record.date = date
        yield name, record


def _all_documents(inputs: Sequence[Input], options: Reading, report: Report) -> Iterator[Document]:
    kept = 0
    for index, given in enumerate(inputs):
        if isinstance(given, str | os.PathLike):
            records = _path_records(Path(given), options, report)
        else:
            records = (("the texts", r) for r in table.records("The texts", _object_rows(given), options, report))
        for document in _dated(
            _given_date(records, options.dates[index]) if options.dates else records, options, report
        ):
            kept += 1
            yield document
    if not kept:
        raise InputError(_why_nothing(inputs, report))


def read_documents(inputs: Sequence[Input], options: Reading, report: Report) -> Iterator[Document]:
    """Every dated, non-empty text of the inputs that meets `options.where`."""
    if options.dates and len(options.dates) != len(inputs):
        raise InputError(f"Give --date once for each of the {len(inputs)} inputs, in their order.")
    return select(_all_documents(inputs, options, report), options.where)


def _why_nothing(inputs: Sequence[Input], report: Report) -> str:
    names = ", ".join(str(given) if is_path(given) else "the input" for given in inputs[:5])
    if UNDATED in report.counts:
        return (
            f"No text has a date ({'; '.join(report.examples[UNDATED])}). Name the date's column with --date-column, "
            "put the year in each file's name, or give --metadata TABLE or --date."
        )
    return " ".join([f"There is no text in {names}: it is empty.", *report.warnings(), "Give files with dated texts."])

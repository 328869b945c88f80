"""Inputs -> dated documents. What cannot be used is counted in the report, never dropped in silence."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from driftgraph.errors import InputError
from driftgraph.ingest.archives import Archives, archive_ending
from driftgraph.ingest.cleaning import clean
from driftgraph.ingest.dates import parse_date
from driftgraph.ingest.dates.paths import dates_of_paths
from driftgraph.ingest.dating import UNDATED, dated
from driftgraph.ingest.files import Files, describe
from driftgraph.ingest.formats import frames, rows
from driftgraph.ingest.metadata import MetadataTable
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Document, Record, Report
from driftgraph.ingest.refusals import NoDatesError
from driftgraph.ingest.sources import collect, single_source
from driftgraph.ingest.strays import without_strays

# A path, a data frame, or an iterable of mappings or of (date, text) pairs.
Input = str | os.PathLike[str] | Iterable[Any]
Placed = Iterator[tuple[str, Record]]


def is_path(given: Input) -> bool:
    return isinstance(given, str | os.PathLike)


def _object_records(given: Input, table: MetadataTable | None, options: Reading, report: Report) -> Placed:
    for record in rows.records("The texts", frames.object_rows(given), options, report):
        place = f"the texts, {record.place}"
        describe([table] if table else [], None, record, place, report)
        yield place, record


def _texts(records: Placed, date: str | None, report: Report) -> Placed:
    """The records that hold a text, cleaned, and with the date that the user gave."""
    if date:
        report.understand("date from --date")
    for place, record in records:
        clean(record, report)
        if record.is_empty:
            report.count("Empty texts, left out", place)
        else:
            record.date = date or record.date
            yield place, record


def _why_nothing(inputs: Sequence[Input], unread: list[str], report: Report) -> str:
    names = ", ".join(str(given) if is_path(given) else "the input" for given in inputs[:5])
    if UNDATED in report.counts:
        hints = [warning for warning in report.warnings() if warning.startswith("Dates of")]
        return " ".join(
            [
                f"No text has a date ({'; '.join(report.examples[UNDATED])}).",
                *hints,
                "Name the date's column with --date-column, put the year in each file's name,",
                "or give --metadata TABLE or --date.",
            ]
        )
    if unread:
        more = f" The same or the like goes for {len(unread) - 3:,} more." if len(unread) > 3 else ""
        return f"None of the files in {names} could be read. {' '.join(unread[:3])}{more}"
    is_empty = "" if report.counts.keys() - {"Empty texts, left out"} else ": it is empty"
    return " ".join([f"There is no text in {names}{is_empty}.", *report.warnings(), "Give files with dated texts."])


def _all_documents(inputs: Sequence[Input], options: Reading, report: Report) -> Iterator[Document]:
    table = MetadataTable(single_source(options.metadata), options, report) if options.metadata else None
    paths = {at: Path(given) for at, given in enumerate(inputs) if isinstance(given, str | os.PathLike)}
    with Archives() as archives:
        collections = {at: collect(path, options.encoding, archives, report.count) for at, path in paths.items()}
        # Names are judged across all the inputs, since a shell turns letters/* into many.
        sources = [source for each in collections.values() for source in each.sources.values() if not options.dates]
        dates = dates_of_paths([source.plain_path for source in sources])
        files, kept = Files({s.name: date for s, date in zip(sources, dates, strict=True)}, options, report), 0
        for at, given in enumerate(inputs):
            if at in paths:
                is_single = not (paths[at].is_dir() or archive_ending(paths[at].name))
                records = files.read(collections[at], is_single, table)
            else:
                records = _object_records(given, table, options, report)
            for document in dated(
                _texts(records, options.dates[at] if options.dates else None, report), options, report
            ):
                kept += 1
                yield document
    if table:
        table.check_used()
    if not kept:
        raise (NoDatesError if UNDATED in report.counts else InputError)(_why_nothing(inputs, files.unread, report))


def _check(inputs: Sequence[Input], options: Reading) -> None:
    if options.dates and len(options.dates) != len(inputs):
        raise InputError(f"Give --date once for each of the {len(inputs)} inputs, in their order.")
    if odd := [date for date in options.dates if parse_date(date) is None]:
        raise InputError(f"--date {odd[0]} is not a date. Write a year, a range such as 1810-1860, or YYYY-MM-DD.")
    if options.metadata and not Path(options.metadata).is_file():
        raise InputError(f"--metadata {options.metadata} does not exist. Check the name.")


def read_documents(inputs: Sequence[Input], options: Reading, report: Report) -> Iterator[Document]:
    """Every dated, non-empty text of the inputs, in an order that depends only on them."""
    _check(inputs, options)
    documents = _all_documents(inputs, options, report)
    return documents if options.dates or options.all_dates else without_strays(documents, report)

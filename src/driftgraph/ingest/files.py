"""The files of one input -> records. One odd file among many is left out and counted, and does not stop the rest."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from driftgraph.errors import InputError
from driftgraph.ingest.dates import Parsed
from driftgraph.ingest.dates.paths import NamedDate
from driftgraph.ingest.formats import FORMATS, parlamint
from driftgraph.ingest.formats.recognition import advice, format_of, records_in
from driftgraph.ingest.metadata import MetadataTable, is_metadata_table
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.refusals import DamagedError, NotTextsError
from driftgraph.ingest.sources import Collection, Source

SIDE_FILES = "Files that are not texts, left out"
_ABOUT_THE_CORPUS = re.compile(
    r"(?:0*[-_ ]?read[-_ ]?me(?:[-_. ].*)?|licen[cs]e|copying|changelog|citation|md5sums?)", re.IGNORECASE
)
_RANKS = {
    suffix: rank for rank, known in enumerate(FORMATS.values()) if not known.is_table for suffix in known.suffixes
}
_MOST_DAMAGED = 0.05


def _copy_key(source: Source) -> object:
    """What copies of one text in several formats share. ParlaMint keeps each format in a folder of its own."""
    stem = source.plain_path.stem
    if source.suffix not in _RANKS:
        return source.path
    return stem.removesuffix(".ana") if stem.startswith("ParlaMint-") else (source.path.parts[:-1], stem)


class Files:
    """Reads one input. `unread` keeps the reason for each file that gave no text."""

    def __init__(self, dates: Mapping[str, NamedDate | None], options: Reading, report: Report) -> None:
        self.dates, self.options, self.report = dates, options, report
        self.unread: list[str] = []

    def _records(self, listed: Source) -> Iterator[tuple[Source, Record]]:
        named, report = self.dates.get(listed.name), self.report
        source = replace(listed, named_date=named.parsed if named else None)
        if (name := format_of(source, self.options)) is None:
            raise NotTextsError(f"{source.name} is of no format that driftgraph reads. {advice(source)}.")
        first = True
        for record in records_in(source, name, self.options, report):
            if first:
                encoding = source.known_encoding
                report.understand(f"format {name}" + (f", encoding {encoding}" if encoding else ""))
                first = False
            yield source, record
        if source.stray_bytes:
            report.count(f"Bytes that are not {source.encoding}, read as \ufffd", source.name, source.stray_bytes)

    def _wanted(self, collection: Collection) -> list[list[Source]]:
        """The files that may hold texts, each with its copies, the best format first."""
        named = self.options.metadata and Path(self.options.metadata)
        copies: dict[object, list[Source]] = defaultdict(list)
        for source in collection.sources.values():
            is_named = named and source.path.name == named.name and Path(source.name).resolve() == named.resolve()
            if is_named or (not named and is_metadata_table(source)) or parlamint.is_speech_table(source):
                continue
            if _ABOUT_THE_CORPUS.fullmatch(source.plain_path.stem):
                self.report.count(SIDE_FILES, source.name)
            else:
                copies[_copy_key(source)].append(source)
        return [sorted(group, key=self._rank) if group[1:] else group for group in copies.values()]

    def _rank(self, source: Source) -> int:
        name = format_of(replace(source), self.options) if source.suffix == ".xml" else None
        return list(FORMATS).index(name) if name else _RANKS[source.suffix]

    def _of_collection(self, collection: Collection) -> Iterator[tuple[Source, Record]]:
        groups, damaged = self._wanted(collection), []
        files_read = bytes_read = bytes_lost = 0
        for copies in groups:
            has_text = False
            for source in copies:
                if has_text:
                    self.report.count("Files that repeat another in a second format, left out", source.name)
                    continue
                started = False
                try:
                    for opened, record in self._records(source):
                        started, has_text = True, has_text or not record.is_empty
                        bytes_read += record.size
                        yield opened, record
                except (NotTextsError, DamagedError) as error:
                    if started:
                        raise
                    self.unread.append(str(error))
                    if isinstance(error, DamagedError):
                        damaged.append(error)
                        bytes_lost += (
                            Path(source.name).stat().st_size if Path(source.name).is_file() else bytes_read + 1
                        )
                        self.report.count("Files that cannot be read, left out", str(error).partition(". ")[0])
                    else:
                        self.report.count(SIDE_FILES, source.name)
                if len(damaged) > max(1, _MOST_DAMAGED * len(groups)):
                    raise InputError(f"{damaged[0]} {len(damaged) - 1} more of the files cannot be read either.")
            files_read += has_text
        if damaged and files_read < 2 and bytes_lost >= _MOST_DAMAGED * bytes_read:
            raise damaged[0]

    def _accepted(self, named: NamedDate, place: str) -> Parsed:
        self.report.understand(f"date from the names of {'folders' if named.in_folder else 'files'}")
        if named.rival:
            dates = f"{named.parsed.either.label}, not {named.rival.label}"
            if named.is_unclear:
                raise InputError(
                    f"{place} has one year in its name and another in its folder's, and either may be meant. Name the "
                    "folders by their years alone if those are the dates, or give --metadata TABLE or --date."
                )
            self.report.count("Texts with two dates in their paths", f"{place}: {dates}")
        return named.parsed

    def read(
        self, collection: Collection, is_single: bool, table: MetadataTable | None
    ) -> Iterator[tuple[str, Record]]:
        """Each record with its place. A metadata table's date outranks a text's own, and that the one in its path."""
        sources = collection.sources.values()
        tables = [table] if table else []
        if not table and not is_single:
            tables = [MetadataTable(each, self.options, self.report) for each in sources if is_metadata_table(each)]
        found = self._records(next(iter(sources))) if is_single else self._of_collection(collection)
        for source, record in found:
            place = f"{source.name}, {record.place}" if record.place else source.name
            describe(tables, source, record, place, self.report)
            if record.date is None and (named := self.dates.get(source.name)):
                record.date = self._accepted(named, place)
            yield place, record


def describe(tables: list[MetadataTable], source: Source | None, record: Record, place: str, report: Report) -> None:
    """Give a record the fields of the nearest table that has a row for it."""
    if not tables:
        return
    near = sorted(tables, key=lambda each: source is None or each.folder != source.path.parent)
    if not any(each.describe(source, record) for each in near):
        report.count("Texts without a row in the metadata table", place)

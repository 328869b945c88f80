"""Which format a file has, by its suffix and its first lines; and what to do with one that has none."""

import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import islice
from types import ModuleType

from driftgraph.errors import InputError
from driftgraph.ingest.formats import FORMATS, delimited, rows, table, tokens, vertical
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.sources import Source

_BY_SUFFIX = {suffix: name for name, known in FORMATS.items() for suffix in known.suffixes}
_ROOT = re.compile(rb"<(?![?!])(?:[\w.-]{1,40}:)?([\w.]+)")
_BY_ROOT = {b"tei": "tei", b"tei.2": "tei", b"teicorpus": "tei", b"alto": "alto", b"html": "html"}
_JSON = re.compile(rb'(?:\[\s{0,200})?\{\s{0,200}"[^"\n]{0,200}"\s{0,20}:|window\.YTD\.')
_CONLLU = re.compile(rb"# ?(?:global\.columns|newdoc|sent_id)\b|1(?:\t[^\t\n]{1,300}){9}\r?\n2\t")
_CONVERSIONS = {
    ".doc .odt .pages .wpd .wps .tex": "Save it as .docx or .txt",
    ".numbers .sas7bdat .xpt .por .feather .arrow .sqlite .db .mdb .accdb .sql .pkl .pickle": "Export it as CSV",
    ".7z .rar .lz4 .z .zip .tar .tgz": "Unpack it and give the folder",
    ".jpg .jpeg .png .tif .tiff .jp2 .djvu": "Run OCR on it and give the text",
    ".mobi .azw .azw3 .fb2": "Convert it to EPUB or .txt",
    ".eml .mbox .msg .pst .warc .ris .bib .yaml .yml": "Convert it to CSV with a text and a date in each row",
    ".mp3 .wav .mp4 .m4a .srt .vtt .eaf .cha": "Give its transcript as .txt",
}


def _has_columns(start: bytes) -> bool:
    """Whether the first lines could be a table's. Running text is spared a closer look."""
    first = start.lstrip().partition(b"\n")[0]
    has_titles = len(first) < 2000 and any(first.count(mark) > first.count(b" ") for mark in (b",", b";", b"|"))
    return b"\t" in first or has_titles or (b"\t" in start and 4 * start.count(b"\t") > start.count(b"\n"))


def _by_start(start: bytes) -> str | None:
    if start.startswith(b"<") and (root := _ROOT.search(start)):
        return _BY_ROOT.get(root[1].lower())
    if start.startswith((b"{\\rtf", b"%PDF-")):
        return "rtf" if start[1:2] == b"\\" else "pdf"
    return "json" if _JSON.match(start) else "conllu" if _CONLLU.match(start) else None


def _by_columns(source: Source, name: str, options: Reading) -> str:
    head = [line[:5000] for line in next(source.lines(8000), "").split("\n") if line.strip()]
    if vertical.recognizes(list(islice(head, 60))):
        return "vertical"
    if name == "text" and delimited.recognizes(head, options):
        return "csv"
    if name == "text" and tokens.layout_of(head[:60]):
        return "tokens"
    # Columns under titles are no running text, even if no title is known.
    widths = {line.strip().count("\t") for line in head if len(line) < 5000}
    has_titles = len(head) > 2 and not re.search(r"\d|[.!?] *(\t|$)", head[0])
    return "csv" if name == "text" and has_titles and len(widths) == 1 and min(widths) > 1 else name


def format_of(source: Source, options: Reading) -> str | None:
    """The format that the user named, or the one that the file's suffix and first lines show."""
    if options.input_format:
        if options.input_format not in FORMATS:
            raise InputError(f"--input-format {options.input_format} is unknown. Give one of: {', '.join(FORMATS)}.")
        return options.input_format
    # The dot in "speech.1990" or "Vol. 2" starts no suffix.
    is_suffix = source.suffix[1:].isalnum() and not source.suffix[1:].isdecimal()
    name = _BY_SUFFIX.get(source.suffix if is_suffix else "")
    if options.columns and name in ("text", "csv"):
        return "tokens"
    if name not in ("text", "tei") and source.suffix not in (".js", ".doc", ".conll", ".dat", ".sgm"):
        return name
    start = source.head[:8000].removeprefix(b"\xef\xbb\xbf").lstrip()
    shown = _by_start(start)
    if name in ("text", "tei") and shown in (None, "tei") and _has_columns(start):
        by_columns = _by_columns(source, name, options)
        return shown or name if by_columns == name else by_columns
    return shown or name


def advice(source: Source) -> str:
    """What to do with a file of no known format."""
    conversion = next((what for suffixes, what in _CONVERSIONS.items() if source.suffix in suffixes.split()), None)
    return conversion or f"Save it as .txt or CSV, or name its format with --input-format ({', '.join(FORMATS)})"


def _reader(name: str) -> ModuleType:
    return import_module(f"driftgraph.ingest.formats.{FORMATS[name].module}")


def records_in(source: Source, name: str, options: Reading, report: Report) -> Iterator[Record]:
    if not FORMATS[name].is_table:
        yield from _reader(name).read(source, options, report)
        return
    for found in _reader(name).tables(source, options.text_column, table.TEXT_NAMES, report):
        yield from rows.records(source.name, found, options, report, source.named_date)


def first_table(source: Source, name: str, given: str | None, usual: Sequence[str]) -> Iterator[table.Row]:
    """The rows of the first table that has the column `given`, or one of the `usual` ones."""
    return next(_reader(name).tables(source, given, usual, Report()), iter(()))

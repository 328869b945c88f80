"""One module a format. Each has `read(source, options, report)`, which yields records.

To add a format, write its module and name it here.
"""

from collections.abc import Iterator
from importlib import import_module
from itertools import islice

from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.sources import Source

# name: (module, suffixes)
FORMATS = {
    "csv": ("delimited", (".csv", ".tsv", ".tab")),
    "xlsx": ("spreadsheet", (".xlsx", ".xlsm", ".xls", ".ods")),
    "parquet": ("parquet", (".parquet", ".pq")),
    "json": ("json", (".json", ".jsonl", ".ndjson")),
    "text": ("text", (".txt", ".text", ".md", "")),
    "lines": ("text", ()),
    "tei": ("tei", (".xml", ".tei")),
    "conllu": ("conllu", (".conllu",)),
    "vertical": ("vertical", (".vert", ".vrt")),
    "tokens": ("tokens", (".wlp",)),
}


def _has_columns(source: Source) -> bool:
    """Whether the first line, or a good share of the first lines, has a tab. Running text is spared a closer look."""
    with source.binary() as file:
        start = file.read(1 << 16)
    return b"\t" in start.lstrip().partition(b"\n")[0] or 4 * start.count(b"\t") > start.count(b"\n")


def format_of(source: Source, options: Reading) -> str | None:
    """The format that the user named, or the one that the file's suffix and first lines show."""
    name = options.input_format or next((name for name, (_, ends) in FORMATS.items() if source.suffix in ends), None)
    if options.input_format or name not in ("text", "tei", "csv"):
        return name
    if options.columns and name != "tei":
        return "tokens"
    if name == "csv" or not _has_columns(source):
        return name
    from driftgraph.ingest.formats import delimited, tokens, vertical

    head = [line.rstrip("\n") for line in islice(source.lines(), 200) if line.strip()]
    if vertical.recognizes(head):
        return "vertical"
    if name == "text" and tokens.layout_of(head):
        return "tokens"
    return "csv" if name == "text" and delimited.recognizes(head, options) else name


def read_source(source: Source, name: str, options: Reading, report: Report) -> Iterator[Record]:
    yield from import_module(f"{__name__}.{FORMATS[name][0]}").read(source, options, report)

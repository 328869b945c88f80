"""Plain text, COHA's text files, and files with one tokenized sentence a line."""

import re
from collections.abc import Iterator

from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.sources import Source

_PART = 8 << 20
_COHA_ID = re.compile(r"\s*(?:@@|##)(\d+)\s")
_COHA_TEXT = re.compile(r"\n(?=(?:@@|##)\d+\s)")
# COHA blanks out ten words in every two hundred, and marks paragraphs.
_COHA_GAP = re.compile(r"(?:@ ){9}@|<[pP]>")


def _parts(source: Source) -> Iterator[str]:
    """The file's text: whole, or in parts if it is very long or holds several COHA texts."""
    for part in source.lines(_PART):
        yield from _COHA_TEXT.split(part) if "\n@@" in part or "\n##" in part else [part]


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    tokenized = options.input_format == "lines"
    count = 0
    for text in filter(str.strip, _parts(source)):
        count += 1
        metadata = {}
        if coha := _COHA_ID.match(text):
            metadata["id"] = coha[1]
            text = _COHA_GAP.sub("\n\n", text[coha.end() :])
        yield Record(text.strip(), metadata=metadata, place=f"part {count}" if count > 1 else "", tokenized=tokenized)
    if not count:
        yield Record("")

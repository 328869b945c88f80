"""ALTO, in which libraries keep the OCR of a page."""

from collections.abc import Iterator

from lxml import etree

from driftgraph.ingest.formats import markup
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.sources import Source

_MARGINS = ("{*}TopMargin", "{*}BottomMargin", "{*}LeftMargin", "{*}RightMargin")


def _line(line: etree._Element) -> str:
    """A word that is split over two lines is given whole on its first half."""
    words: list[str] = []
    is_whole = False
    for part in line.iter("{*}String", "{*}HYP"):
        kind, whole = part.get("SUBS_TYPE"), part.get("SUBS_CONTENT")
        if part.tag.endswith("HYP"):
            if words and not is_whole:
                words[-1] = words[-1].removesuffix("-") + "-"
        elif not (kind == "HypPart2" and whole):
            is_whole = bool(kind == "HypPart1" and whole)
            words.append(whole if is_whole else part.get("CONTENT", ""))
    return " ".join(words)


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    root = markup.parse_source(source)
    etree.strip_elements(root, *_MARGINS)  # page numbers and running heads
    blocks = ("\n".join(filter(None, map(_line, block.iter("{*}TextLine")))) for block in root.iter("{*}TextBlock"))
    report.understand("text from <String>")
    yield Record("\n\n".join(filter(None, blocks)))

"""What is the same for running text from any kind of file: Project Gutenberg's frame, and downloads from Nexis."""

import re
from collections.abc import Iterator

from driftgraph.ingest.formats import nexis
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.sources import Source

_GUTENBERG_START = re.compile(r"\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,400}\*{3}|\*END\*THE SMALL PRINT.*")
_GUTENBERG_END = re.compile(
    r"\n[ *]*END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG|\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG", re.IGNORECASE
)
_GUTENBERG_FIELD = re.compile(r"^(Title|Author): *(.+)|\[e(?:book|text) #(\d+)\]", re.MULTILINE | re.IGNORECASE)
_CREDIT = re.compile(r"\s*(?:Produced|E-?text prepared|Transcribed) (?:by|from) (?:.+\n){1,6}\n")
_FRAME = 40_000
# A word that the end of a page has split, with the next page's number or running head between its halves.
_ACROSS_PAGES = re.compile(r"-(?<=[a-zß-ÿ]-)(\n[\n\f ]{1,8}(?=[^\n]*\d)[^a-zß-ÿ\n]{1,80}\n[\n\f ]{0,8})([a-zß-ÿ]+\S*)")


def _without_gutenberg(text: str, metadata: dict[str, str]) -> str:
    if start := _GUTENBERG_START.search(text, 0, _FRAME):
        for name, value, number in _GUTENBERG_FIELD.findall(text, 0, start.start()):
            metadata.setdefault(name.lower() or "gutenberg", value.strip() or number)
        text = text[start.end() :]
        text = text[credit.end() :] if (credit := _CREDIT.match(text)) else text
    end = _GUTENBERG_END.search(text, max(0, len(text) - _FRAME))
    return text[: end.start()] if end else text


def records(source: Source, text: str, report: Report, date: object = None, place: str = "") -> Iterator[Record]:
    """The record of a file's text, or one for each of the articles in it."""
    if nexis.recognizes(text):
        yield from nexis.articles(text, report)
        return
    metadata: dict[str, str] = {}
    if "GUTENBERG" in text[:_FRAME] or "GUTENBERG" in text[-_FRAME:] or "Gutenberg" in text[:300]:
        inner = _without_gutenberg(text, metadata)
        if len(inner) < len(text):
            report.understand("Project Gutenberg's header and licence are not text")
        text, named = inner, source.named_date
        if named and date is None and metadata.get("gutenberg") == named.either.label:
            date = ""  # the number in the file's name is the book's
    yield Record(_ACROSS_PAGES.sub(r"\2\1", text), date, metadata, place)

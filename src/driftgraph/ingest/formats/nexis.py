"""Downloads from LexisNexis and Nexis Uni, which hold many articles in one file."""

import re
from collections.abc import Iterator

from driftgraph.ingest.dates import parse_date
from driftgraph.ingest.records import Record, Report

_COUNTER = re.compile(r"\n *(?:\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de|van) \d+) *(?=\n)")
_END = re.compile(r"\n *End of Document *(?=\n|$)")
_BODY = re.compile(r"\n *Body *\n")
_BEFORE = "byline|section|length|dateline|highlight|source|autor|rubrik|länge"
_AFTER = "load-date|language|publication-type|document-type|journal-code|subject|graphic|update|sprache"
_FIELD = re.compile(rf" *({_BEFORE}|{_AFTER}):\s*(.*)", re.IGNORECASE | re.DOTALL)
_TRAILER = re.compile(rf"\n *(?:(?:{_AFTER.upper()}|Load-Date):|Classification *\n|Graphic *\n|Copyright \d{{4}} )")
_HEAD_PARAGRAPHS = 16


def recognizes(text: str) -> bool:
    start = "\n" + text[:3000]
    if ("DOCUMENT" in start or "ument " in start) and _COUNTER.search(start):
        return True
    return "End of Document" in text[-300:] and bool(_BODY.search(text))


def _header_and_body(article: str) -> tuple[list[str], str]:
    if body := _BODY.search(article):
        return [line.strip() for line in article[: body.start()].splitlines() if line.strip()], article[body.end() :]
    paragraphs = [paragraph.strip() for paragraph in re.split(r"\n *\n", article) if paragraph.strip()]
    labelled = (_FIELD.match(paragraph) for paragraph in paragraphs[:_HEAD_PARAGRAPHS])
    fields = [at for at, found in enumerate(labelled) if found and re.fullmatch(_BEFORE, found[1].lower())]
    first = fields[-1] + 1 if fields else 2
    return paragraphs[:first], "\n\n".join(paragraphs[first:])


def _article(text: str, number: int) -> Record:
    header, body = _header_and_body(text)
    metadata: dict[str, str] = {}
    date, plain = "", []
    for part in header:
        first_line = part.partition("\n")[0].strip()
        if found := _FIELD.match(part):
            metadata[found[1].lower()] = " ".join(found[2].split())
        elif not date and (parsed := parse_date(first_line)) and parsed.either.end - parsed.either.start < 0.1:
            date = first_line
        elif not part.startswith("Copyright"):
            plain.append(" ".join(part.split()))
    # The old layout names the newspaper before the headline, and Nexis Uni after it.
    names = ("title", "source") if _BODY.search(text) else ("source", "title")
    metadata |= dict(zip(names, plain[-2:] if names[0] == "title" else plain, strict=False))
    trailer = _TRAILER.search(body)
    return Record(body[: trailer.start()] if trailer else body, date, metadata, f"article {number}")


def articles(text: str, report: Report) -> Iterator[Record]:
    report.understand("articles from Nexis: text from each body, date from the line above it")
    counted = _COUNTER.split("\n" + text)
    for number, article in enumerate(counted[1:] or _END.split(text)[:-1], 1):
        yield _article(article, number)

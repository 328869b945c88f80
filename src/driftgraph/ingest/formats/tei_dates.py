"""When a TEI text was written. A header is full of other dates: of editions, downloads and people's lives."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from driftgraph.ingest.dates import Date, date_in_name, parse_date
from driftgraph.ingest.formats.markup import text_inside

_OF_PEOPLE = {"person", "persName", "author", "editor", "birth", "death", "floruit", "respStmt", "org", "name"}
_OF_COPIES = {"acquisition", "provenance", "adminInfo", "surrogates", "availability", "seriesStmt", "series", "note"}
_DIGITAL = re.compile("download|access|retriev|digit|scan|crawl|electronic|online|modif|updat|birth|death|printsource")
# The elements or types, around a <date> or by themselves, that say when a text was written; the best first.
_STATEMENTS = {
    "creation": "<creation>",
    "creation itself": "<creation>",
    "event itself": "<event>",
    "firstEdition": "the first edition's <date>",
    "firstPublication": "the first edition's <date>",
    "sent": "<correspAction>",
    "settingDesc": "<settingDesc>",
    "origDate itself": "<origDate>",
}
_FETCHED = re.compile("download|retrieved|accessed|harvested|digiti[sz]ed|abgerufen|heruntergeladen|consulté", re.I)
_WRITTEN = ("written", "print", "premiere")
_FIRST_DIGITAL_YEAR = 1970


@dataclass(frozen=True)
class Dating:
    """`is_stated` means that the header says when the text was written or first came out, not just what was copied."""

    written: str
    date: Date
    where: str
    is_stated: bool = False


def _year(bound: str | None) -> str | None:
    found = re.match(r"-?\d{1,4}", bound or "")
    return found[0] if found else None


def _readings(element: etree._Element) -> Iterator[str]:
    """What an element says of its date: its attributes first, and then its words."""
    get = element.get
    for name in ("when", "when-iso", "value"):
        if exact := get(name):
            yield f"{_year(exact)} BC" if exact.startswith("-") else exact
    first, last = get("from") or get("notBefore"), get("to") or get("notAfter")
    for bounds in ((first, last), (_year(first), _year(last))) if first or last else ():
        yield "..".join(filter(None, bounds))
    if element.tag != "event":
        written = text_inside(element)[:200]
        yield written
        if re.search(r"\d{4}", written) and (found := date_in_name(written)):
            yield found.label


def dating(element: etree._Element, where: str, is_stated: bool = False) -> Dating | None:
    found = ((text, parse_date(text)) for text in _readings(element))
    return next((Dating(text, parsed.either, where, is_stated) for text, parsed in found if parsed), None)


def _earliest(elements: list[etree._Element], where: str, is_stated: bool = False) -> Dating | None:
    found = [each for element in elements if (each := dating(element, where, is_stated))]
    return min(found, key=lambda each: each.date, default=None)


def _is_about_text(date: etree._Element) -> bool:
    return not any(
        each.tag in _OF_PEOPLE or each.tag in _OF_COPIES or _DIGITAL.search(each.get("type", "").lower())
        for each in (date, *date.iterancestors())
    )


def _is_edition(date: etree._Element) -> bool:
    """Whether this is the imprint of a book in which an editor presents an author's work."""
    for book in date.iterancestors("bibl", "monogr", "biblFull"):
        people = book.find("titleStmt") if book.tag == "biblFull" else book
        if people is not None and people.find("author") is not None:
            roles = [editor.get("role", "editor") for editor in people.iterchildren("editor")]
            roles += [text_inside(resp) for resp in people.iterfind("respStmt/resp")]
            return any(re.match("ed|h[er]", role.lower()) for role in roles)
    return False


def _is_download(date: etree._Element) -> bool:
    parent = date.getparent()
    before = date.getprevious()
    if _FETCHED.search(((parent.text if before is None else before.tail) or "")[-200:]):
        return True
    return parent.tag == "sourceDesc" and any(each.tag in ("url", "ptr", "ref", "filetype") for each in parent)


def _stated(document: etree._Element, header: etree._Element) -> Dating | None:
    parts = [header, *document.iterchildren("standOff")]
    found: dict[str, list[etree._Element]] = defaultdict(list)
    for element in (each for part in parts for each in part.iter("date", "creation", "event", "origDate")):
        if element.tag != "date":
            kinds = [f"{element.tag} itself"] if element.tag != "event" or element.get("type") in _WRITTEN else []
        else:
            kinds = [kind for each in (element, *element.iterancestors()) for kind in (each.tag, each.get("type"))]
        for kind in kinds:
            if kind in _STATEMENTS and _is_about_text(element):
                found[kind].append(element)
    dates = (_earliest(found[kind], where, is_stated=True) for kind, where in _STATEMENTS.items() if kind in found)
    return next(filter(None, dates), None)


def header_date(document: etree._Element) -> tuple[Dating | None, Dating | None]:
    """The earliest date from the best kind of evidence, and a date that was not believed, if that is all there is."""
    header = document.find("teiHeader")
    header = etree.Element("teiHeader") if header is None else header
    if stated := _stated(document, header):
        return stated, None
    of_source = [date for source in header.iter("sourceDesc") for date in source.iter("date") if _is_about_text(date)]
    doubted = [date for date in of_source if _is_edition(date) or _is_download(date)]
    source = _earliest([date for date in of_source if date not in doubted], "<sourceDesc>")
    passed_over = _earliest(doubted, "<sourceDesc>")
    # A file cannot have been published before its source was, or before there were files. Then that date is the text's.
    published = _earliest(header.findall("fileDesc/publicationStmt/date"), "<publicationStmt>")
    copied = source or _earliest([date for date in doubted if _is_download(date)], "")
    if published and published.date.end <= (copied.date.start - 1 if copied else _FIRST_DIGITAL_YEAR):
        source = published if not passed_over or copied else None
    title_page = _earliest(document.findall("text/front//docDate"), "<docDate>")
    if title_page and passed_over and title_page.date.end > passed_over.date.start:
        title_page = None  # the edition's own title page
    return source or title_page, passed_over


def entry_date(division: etree._Element) -> Dating | None:
    """The date at the head of a diary's entry, a letter or an article."""
    if division.get("when"):
        return dating(division, "each entry's @when")
    for child in division:
        if child.tag in ("date", "docDate", "dateline", "head", "opener", "closer"):
            for date in child.iter("date", "docDate"):
                found = dating(date, "each entry's <date>")
                # A chapter's heading may name the years that it is about.
                is_subject = found and child.tag == "head" and found.date.end - found.date.start > 0.1
                if found and not is_subject and (date.attrib or found.date.start >= 1000):
                    return found
    opening = division.xpath("p[1]/node()[self::* or normalize-space()][1][self::date[@when]]")
    return dating(opening[0], "each entry's <date>") if opening else None

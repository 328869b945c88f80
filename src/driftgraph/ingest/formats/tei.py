"""TEI P4 and P5: a document for each text, or for each of its dated entries or its speeches."""

from collections.abc import Iterator

from lxml import etree

from driftgraph.ingest.formats import markup, parlamint, tei_text
from driftgraph.ingest.formats.tei_dates import Dating, dating, entry_date, header_date
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.refusals import NotTextsError
from driftgraph.ingest.sources import Source

_LEAST_IN_ENTRIES = 0.5


def _fields(document: etree._Element) -> dict[str, str]:
    fields = {}
    for name in ("title", "author"):
        if (element := document.find(f"teiHeader/fileDesc/titleStmt/{name}")) is not None:
            named = element.find("persName")
            fields[name] = " ".join(" ".join((element if named is None else named).itertext()).split())
    return {name: value for name, value in fields.items() if value}


def _date(source: Source, document: etree._Element, report: Report) -> Dating | None:
    """A text's own date, or else that of the corpus around it."""
    found = [header_date(each) for each in (document, *document.iterancestors("teiCorpus", "teiCorpus.2"))]
    date = next((believed for believed, _ in found if believed), None)
    if not date and (passed_over := found[0][1]):
        what = "Dates of an editor's edition or of a download, not taken for the time of writing"
        report.count(what, f"{source.name}: {passed_over.written}")
    return date


def _entries(element: etree._Element) -> Iterator[tuple[etree._Element, Dating]]:
    """The innermost dated divisions."""
    for division in element.iterchildren(*tei_text.DIVISIONS):
        if inner := list(_entries(division)):
            yield from inner
        elif date := entry_date(division):
            yield division, date


def _member_of_group(body: etree._Element) -> list[tuple[etree._Element, Dating]]:
    """A text of an anthology, if its own title page dates it."""
    dates = (dating(each, "each text's <docDate>") for each in body.xpath("parent::text[parent::group]/front//docDate"))
    return [(body, date) for date in dates if date][:1]


def _size(element: etree._Element) -> int:
    return len(etree.tostring(element, method="text", encoding="utf-8", with_tail=False))


def _dated_entries(bodies: list[etree._Element], own: Dating | None) -> list[tuple[etree._Element, Dating]]:
    """The entries, if they make up the text. The letters in a novel have dates too, but its header knows better."""
    entries = [entry for body in bodies for entry in list(_entries(body)) or _member_of_group(body)]
    if not entries or sum(_size(entry) for entry, _ in entries) < _LEAST_IN_ENTRIES * sum(map(_size, bodies)):
        return []
    if own and own.is_stated:
        is_within = (own.date.start - 1 <= each.date.start < own.date.end + 1 for _, each in entries)
        return entries if len(entries) > 1 and all(is_within) else []
    return entries


def _records(source: Source, document: etree._Element, report: Report) -> Iterator[Record]:
    texts = document.findall("text")
    bodies = [body for text in texts for body in text.iter("body") if next(body.iterancestors("body"), None) is None]
    bodies = bodies or texts
    if any(next(body.iter("include"), None) is not None for body in bodies):
        raise NotTextsError(f"{source.name} includes other files (XInclude). Give those files themselves.")
    fields, own = _fields(document), _date(source, document, report)
    for body in bodies:
        tei_text.prepare(body)
    entries = _dated_entries(bodies, own)
    for number, (entry, date) in enumerate(entries, 1):
        report.understand(f"text from <body>, date from {date.where}")
        yield Record(tei_text.content([entry]), date.written, dict(fields), f"entry {number}")
        entry.clear(keep_tail=True)
    if entries and not (own and own.is_stated):  # what is left may be the editor's, of any year
        rest = Record(tei_text.content(bodies), "", fields, "outside the entries")
        yield from [] if rest.is_empty else [rest]
        return
    report.understand("text from <body>" + (f", date from {own.where}" if own else ""))
    speeches = list(parlamint.speeches(source, document, own.date if own else None))
    for number, (speech, speaker) in enumerate(speeches, 1):
        yield Record(tei_text.content([speech]), own and own.written, fields | speaker, f"speech {number}")
    if not speeches:
        yield Record(tei_text.content(bodies), own and own.written, fields)


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    root = markup.parse_without_namespaces(source)
    documents = [each for each in root.iter("TEI", "TEI.2") if each.find("text") is not None or each is root]
    if not documents:
        if root.tag.startswith("teiCorpus") or next(root.iter("include"), None) is not None:
            raise NotTextsError(f"{source.name} only includes other files (XInclude). Give the folder that holds them.")
        raise NotTextsError(
            f"{source.name} is XML, but neither TEI nor ALTO: its root is <{root.tag}>. Convert it to TEI, or to a "
            "table with a text and a date in each row."
        )
    for number, document in enumerate(documents, 1):
        for record in _records(source, document, report):
            if len(documents) > 1:
                record.place = ", ".join(filter(None, (f"text {number}", record.place)))
            yield record

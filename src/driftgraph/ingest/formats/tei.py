"""TEI P4 and P5."""

import re
from collections.abc import Iterator
from html.entities import html5

from lxml import etree

from driftgraph.errors import InputError
from driftgraph.ingest.dates import date_in_name, parse_date
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Annotation, Record, Report
from driftgraph.ingest.sources import Source

_MAX_BYTES = 100 << 20
# What editors and printers added, which is not the author's running text.
_SKIPPED = {"note", "fw", "speaker", "castList", "figDesc", "del", "rdg", "gap", "formula", "teiHeader", "desc"}
_BLOCKS = {"p", "head", "lg", "sp", "stage", "item", "cell", "ab", "u", "s", "div", "titlePart", "opener", "closer"}
_UNCHOSEN = {"sic", "abbr", "reg"}
_DATE_PATHS = (
    ".//creation/descendant-or-self::*[self::date or self::creation]",
    ".//listEvent/event[@type='written' or @type='print' or @type='premiere'][not(ancestor::person)]",
    ".//sourceDesc//*[@type='firstEdition']//date",
    ".//correspAction[@type='sent']/date | .//settingDesc//date | .//origDate",
    ".//sourceDesc//date[not(ancestor::*[@type='digitalSource' or @type='printSource'])]",
    "./text/front//docDate",
)


def _parse(source: Source) -> etree._Element:
    data = source.whole()
    if len(data) > _MAX_BYTES:
        raise InputError(f"{source.name} is over the limit of {_MAX_BYTES >> 20} MB for an XML file. Split it.")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{source.name} is not well-formed, plain XML ({error}). Mend it in an XML editor.") from error
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    dtd = root.getroottree().docinfo.internalDTD
    declared = {entity.name: entity for entity in dtd.iterentities()} if dtd is not None else {}
    for reference in list(root.iter(etree.Entity)):
        known = declared.get(reference.name)
        text = html5.get(f"{reference.name};") if known is None else known.content
        if text is None or (known is not None and (known.system_url or "&" in text or len(text) > 200)):
            raise InputError(
                f"{source.name} uses the entity &{reference.name};, which is unknown, expands further or names "
                "another file. Replace it with its text."
            )
        plain = etree.Element("seg")
        plain.text, plain.tail = text, reference.tail
        reference.getparent().replace(reference, plain)
    if root.find(".//include[@href]") is not None:
        raise InputError(f"{source.name} includes other files (XInclude). Give those files themselves.")
    return root


def _date_of(element: etree._Element) -> str | None:
    get = element.get
    bounds = [bound[:4] for bound in (get("from") or get("notBefore"), get("to") or get("notAfter")) if bound]
    written = " ".join("".join(element.itertext()).split())
    for text in (get("when"), get("when-iso"), get("value"), "-".join(bounds), written):
        if text and parse_date(text):
            return text
    found = date_in_name(written)
    return found.label if found else None


def _date(document: etree._Element) -> str | None:
    """The earliest date from the best kind of evidence. The digital edition's own dates never count."""
    for path in _DATE_PATHS:
        dates = [date for element in document.xpath(path) if (date := _date_of(element))]
        if dates:
            return min(dates, key=lambda text: [date for date in (parse_date(text) or ())[:2] if date])
    return None


def _is_skipped(element: etree._Element) -> bool:
    return element.tag in _SKIPPED or (element.tag in _UNCHOSEN and element.getparent().tag == "choice")


def _pieces(element: etree._Element) -> Iterator[str]:
    """Running text, with \\f for the edge of a block, \\v for a line break and \\b for one inside a word."""
    if element.tag in ("lb", "pb", "cb", "l"):
        yield "\b" if element.get("break") == "no" else "\v"
    edge = "\f" if element.tag in _BLOCKS or re.fullmatch(r"div\d", element.tag) else ""
    tight = element.tag == "choice"
    yield edge + ("" if tight else element.text or "")
    for child in element:
        if not _is_skipped(child):
            yield from _pieces(child)
        yield "" if tight else child.tail or ""
    yield edge


def _running_text(bodies: list[etree._Element]) -> str:
    text = re.sub(r"[ \t\r\n]+", " ", "\f".join("".join(_pieces(body)) for body in bodies))
    text = re.sub(r"[-¬]? ?\x08 ?", "", text)
    text = re.sub(r" ?[\f\v][\f\v ]*", lambda gap: "\n\n" if "\f" in gap[0] else "\n", text)
    return text.strip()


def _tokens(bodies: list[etree._Element]) -> Annotation:
    annotation, sentence, glued = Annotation(), None, False
    for token in (token for body in bodies for token in body.iter("w", "pc")):
        ancestors = list(token.iterancestors())
        if any(_is_skipped(ancestor) or ancestor.tag == "w" for ancestor in ancestors):
            continue
        block = next((ancestor for ancestor in ancestors if ancestor.tag in _BLOCKS), None)
        if block is not sentence:
            annotation.end_sentence()
        tag = token.get("pos") or "".join(re.findall(r"UPosTag=(\w+)", token.get("msd", "")))
        before = "" if glued or token.tag == "pc" else " "
        annotation.add("".join(token.itertext()).strip(), token.get("lemma", ""), tag, before)
        sentence, glued = block, token.get("join") == "right"
    return annotation


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    documents = list(_parse(source).iter("TEI", "TEI.2"))
    if not documents:
        raise InputError(f"{source.name} is XML but not TEI. Give TEI, a vertical file, or a table with the texts.")
    for number, document in enumerate(documents, 1):
        bodies = document.xpath("./text//body[not(ancestor::body)]") or document.findall("text")
        lemmatized = any(body.find(".//w[@lemma]") is not None for body in bodies)
        metadata = {}
        for field in ("title", "author"):
            for element in document.xpath(f"./teiHeader//titleStmt/{field}")[:1]:
                named = element.find("persName")
                metadata[field] = " ".join(" ".join((element if named is None else named).itertext()).split())
        content = _tokens(bodies) if lemmatized else _running_text(bodies)
        yield Record(content, _date(document), metadata, f"text {number}" if len(documents) > 1 else "")

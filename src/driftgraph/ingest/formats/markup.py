"""What the formats with elements share: safe parsing, and running text out of a tree."""

import re
from collections.abc import Iterable, Mapping
from html.entities import html5

from lxml import etree

from driftgraph.errors import InputError
from driftgraph.ingest.refusals import DamagedError
from driftgraph.ingest.sources import Source

MAX_XML_BYTES = 100 << 20
# Marks for the edge of a block, a line break, and a break inside a word. Unicode keeps them for a program's own use.
BLOCK, LINE, JOIN = "\ufdd1", "\ufdd2", "\ufdd3"
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DECLARATION = re.compile(r"\s*<\?xml[^>]*>")
_SPACES = re.compile("   *")  # not " {2,}": a literal start is searched for much faster
_AFTER_LINE = re.compile(r"\n[\n ]+")
_XSLT = "http://www.w3.org/1999/XSL/Transform"
_JOINED = re.compile(f"{JOIN}[ {LINE}{JOIN}]*")


def without_controls(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def _replace_entities(name: str, root: etree._Element) -> None:
    dtd = root.getroottree().docinfo.internalDTD
    declared = {entity.name: entity for entity in dtd.iterentities()} if dtd is not None else {}
    for reference in list(root.iter(etree.Entity)):
        known = declared.get(reference.name)
        text = html5.get(f"{reference.name};") if known is None else known.content
        if text is None or (known is not None and (known.system_url or "&" in text or len(text) > 200)):
            raise InputError(
                f"{name} uses the entity &{reference.name};, which is unknown, expands further or names "
                "another file. Replace it with its text."
            )
        plain = etree.Element("hi")
        plain.text, plain.tail = text, reference.tail
        reference.getparent().replace(reference, plain)


class _NoOtherFiles(etree.Resolver):
    """Told not to collect ids, libxml2 asks for a file's DTD. It gets an empty one."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string(" ", context)


def parse_xml(name: str, data: bytes, encoding: str | None = None) -> etree._Element:
    """Parse without reading any other file. Ids are not collected, so that one may be repeated."""
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    parser.resolvers.add(_NoOtherFiles())
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        raise DamagedError(f"{name} is not well-formed, plain XML ({error}). Mend it in an XML editor.") from error
    if root.getroottree().docinfo.doctype:
        _replace_entities(name, root)
    return root


def _utf8(source: Source) -> bytes:
    """A file's XML in UTF-8. An editor that saves it in another encoding leaves its declaration as it was."""
    data = source.whole(MAX_XML_BYTES)
    if source.encoding != "utf-8" or source.given_encoding or len(data) > len(source.head):
        text = source.text()
        data = (text[declared.end() :] if (declared := _DECLARATION.match(text)) else text).encode()
    return data


def parse_source(source: Source) -> etree._Element:
    return parse_xml(source.name, _utf8(source), "utf-8")


def parse_without_namespaces(source: Source) -> etree._Element:
    """A tree whose tags are plain names. Dropping TEI's namespace beforehand spares renaming every element."""
    root = parse_xml(source.name, _utf8(source).replace(b' xmlns="http://www.tei-c.org/ns/1.0"', b"", 1), "utf-8")
    for element in root.xpath("descendant-or-self::*[namespace-uri()]"):
        element.tag = element.tag.rpartition("}")[2]
    return root


def text_inside(element: etree._Element) -> str:
    return " ".join("".join(element.itertext()).split())


def tidy(marked: str) -> str:
    """Turn the marks into line breaks. Any other run of white space is one space."""
    text = marked.replace("\n", " ").replace("\t", " ").replace("\r", " ")
    if JOIN in text:
        *broken, last = _JOINED.split(text)
        text = "".join([*(part.rstrip(f" {LINE}").removesuffix("-").removesuffix("¬") for part in broken), last])
    text = _SPACES.sub(" ", text)
    if LINE in text:
        text = _AFTER_LINE.sub("\n", text.replace(LINE, "\n")).replace(" \n", "\n")
    return "\n\n".join(filter(None, map(str.strip, text.split(BLOCK))))


class Edges:
    """The mark that stands on both sides of an element with each tag. libxslt puts them in, faster than Python can."""

    def __init__(self, marks: Mapping[str, str]) -> None:
        templates = "".join(
            f'<x:template match="{tag}"><x:text>{mark}</x:text><x:apply-templates/><x:text>{mark}</x:text></x:template>'
            for tag, mark in marks.items()
        )
        sheet = f'<x:stylesheet version="1.0" xmlns:x="{_XSLT}"><x:output method="text" encoding="utf-8"/>{templates}'
        self._transform = etree.XSLT(etree.fromstring(sheet + "</x:stylesheet>"))

    def running_text(self, elements: Iterable[etree._Element]) -> str:
        return tidy(BLOCK.join(str(self._transform(element)) for element in elements))

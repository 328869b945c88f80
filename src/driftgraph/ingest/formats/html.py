"""Web pages, and EPUB books, which are made of them."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from driftgraph.ingest.archives import zipped_document
from driftgraph.ingest.dates import parse_date
from driftgraph.ingest.formats import markup, prose
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.refusals import DamagedError
from driftgraph.ingest.sources import Source

_MAX_BYTES = 100 << 20
_UNSEEN = ("head", "script", "style", "noscript", "template", "svg", "iframe", "button", "select", "rt", "rp")
_AROUND = (
    "//nav | //footer | //aside | //header[not(ancestor::article or ancestor::main or ancestor::section)]"
    " | //*[@hidden or @role='navigation' or @role='banner' or @role='contentinfo' or contains(@class, 'pagenum')]"
    " | //sup[number(translate(., '[]', '')) > 0] | //a[@role='doc-noteref' or contains(@class, 'footnote-')]"
)
_BLOCKS = "p div section article blockquote li dt dd td th h1 h2 h3 h4 h5 h6 hr pre figcaption caption address"
_EDGES = markup.Edges(dict.fromkeys(_BLOCKS.split(), markup.BLOCK) | {"br": markup.LINE})
_DATE_NAMES: tuple[str, ...] = (
    "article:published_time",
    "datepublished",
    "citation_publication_date",
    "citation_date",
    "dc.date.issued",
)
_DATE_NAMES += ("dcterms.issued", "dc.date", "pubdate", "date")
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{4,40})"')


def _parse(name: str, page: str) -> etree._Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup.without_controls(page).encode() or b" ", parser)
    if any(error.level_name == "FATAL" and error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise DamagedError(f"{name} nests its elements too deeply to be read whole. Save its text as .txt.")
    return etree.Element("html") if root is None else root


def _text(root: etree._Element) -> str:
    """What a reader sees, without menus. A page that marks its main part is cut down to that."""
    for element in root.xpath(_AROUND):
        element.tag = "template"
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    articles = root.findall(".//article")
    main = articles if len(articles) == 1 else root.findall(".//main")[:1] or [root]
    for element in root.iter("pre"):
        element.text = markup.without_controls(element.text or "").replace("\n", markup.LINE)
    return _EDGES.running_text(main)


def _published(root: etree._Element) -> tuple[str, str] | None:
    """Where the page says when it was published, and what it says."""
    names = ("name", "property", "itemprop")
    fields = {meta.get(name, "").lower(): meta.get("content", "") for meta in root.iter("meta") for name in names}
    found = [(f"<meta {name}>", fields[name]) for name in _DATE_NAMES if name in fields]
    found += [("datePublished", date) for s in root.iter("script") for date in _LINKED_DATE.findall(s.text or "")]
    found += [("<time>", date) for date in root.xpath("//time[@pubdate or @itemprop='datePublished']/@datetime")]
    return next(((where, str(date)) for where, date in found if parse_date(date)), None)


def _book(source: Source) -> str:
    """The pages of an EPUB in reading order. Its own date is the edition's, and is not used."""
    with zipped_document(source.name, source.whole(), "EPUB", source.allowance) as book:
        container = markup.parse_xml(source.name, book.read("META-INF/container.xml"))
        path = next((file.get("full-path", "") for file in container.iter("{*}rootfile")), "")
        package = markup.parse_xml(source.name, book.read(path))
        items = {item.get("id"): item for item in package.iter("{*}item") if "nav" not in item.get("properties", "")}
        order = dict.fromkeys(each.get("idref") for each in package.iter("{*}itemref"))
        names = [unquote(items[name].get("href", "")) for name in order if name in items]
        names = list(dict.fromkeys(posixpath.normpath(posixpath.join(posixpath.dirname(path), name)) for name in names))
        try:
            pages = [book.read(name).decode(source.given_encoding or "utf-8") for name in names]
        except UnicodeError as error:
            raise DamagedError(f"{source.name} is locked by DRM, or damaged. Save its text as .txt.") from error
    # To an HTML parser, XHTML's <title/> and <script/> would swallow the rest of the page.
    return "\n\n".join(
        _text(_parse(source.name, re.sub(r"<(?:title|script)\b[^<>]{0,500}/>", "", page))) for page in pages
    )


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    if source.suffix == ".epub" or options.input_format == "epub":
        return prose.records(source, _book(source), report)
    root = _parse(source.name, source.text(_MAX_BYTES))
    published = _published(root)
    if published and source.named_date and "DC" in published[0].upper():
        published = None  # Dublin Core often dates the page's making, and the user's own name for it knows better
    if published:
        report.understand(f"date from {published[0]}")
    return prose.records(source, _text(root), report, published and published[1])

"""Word, RTF and PDF. The dates that such files carry are those of the files, not of the texts, and are never used."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from threading import Lock
from typing import Any

from driftgraph.errors import InputError
from driftgraph.ingest.archives import zipped_document
from driftgraph.ingest.extras import import_extra
from driftgraph.ingest.formats import prose
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.refusals import DamagedError
from driftgraph.ingest.sources import Source

_MAX_RTF_BYTES = 100 << 20
_MAX_PAGES = 20_000
_FEWEST_PAGES_WITH_A_HEAD = 3
_PDFIUM = Lock()  # no two threads may call it at once, even for different files


def _word(source: Source, report: Report) -> str:
    """The paragraphs of the body and its tables, with tracked changes accepted. Footnotes and page heads are not."""
    import docx  # slow to import

    data = source.whole()
    with zipped_document(source.name, data, "Word file", source.allowance):
        try:
            body = docx.Document(io.BytesIO(data)).element.body
            # A text box is stored twice, and the paragraphs of `Fallback` are the second copy.
            paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name()='Fallback'])]")
            runs = "(w:r | */w:r | */*/w:r | */*/*/w:r)[not(ancestor::w:del or ancestor::w:moveFrom)]"
            return "\n\n".join("".join(run.text for run in paragraph.xpath(runs)) for paragraph in paragraphs)
        except (ValueError, SyntaxError, AttributeError, TypeError) as error:
            raise DamagedError(f"{source.name} is not a readable Word file ({error}). Save it again.") from error


def _rich_text(source: Source, report: Report) -> str:
    from striprtf.striprtf import rtf_to_text

    # RTF is ASCII, and names its own code page for everything else.
    data = re.sub(rb"[\x80-\xff]", lambda byte: b"\\'%02x" % ord(byte[0]), source.whole(_MAX_RTF_BYTES))
    try:
        text = rtf_to_text(data.decode(), encoding=source.given_encoding or "cp1252")
    except UnicodeError as error:
        raise InputError(f"{source.name} cannot be read ({error}). Name its encoding with --encoding.") from error
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise DamagedError(f"{source.name} is not readable RTF ({error}). Save it again.") from error
    # An emoji comes as the two halves of a pair, and a line break is the end of a paragraph.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\n", "\n\n")


def _without_running_heads(pages: list[str]) -> list[str]:
    """Drop a page's first and last line where, numbers aside, most pages or every other one have the same."""
    lines = [page.strip().split("\n") for page in pages]

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip())

    for edge in (0, -1):
        counts = Counter(shape(page[edge]) for page in lines if len(page) > 1)
        for page in lines:
            if len(page) > 1 and counts[shape(page[edge])] >= max(_FEWEST_PAGES_WITH_A_HEAD, 0.4 * len(pages)):
                del page[edge]
    return ["\n".join(page) for page in lines]


def _page_texts(source: Source, document: Any) -> Iterator[str]:
    """Each page is closed here, since the garbage collector would do so on any thread."""
    characters = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as layer:
            characters += layer.count_chars()
            source.allowance.claim((source.name, "text"), characters)
            yield layer.get_text_range()


def _pdf(source: Source, report: Report) -> str:
    pdfium = import_extra("pypdfium2", "pdf", f"{source.name} is a PDF, which")
    data = source.whole()
    try:
        with _PDFIUM, pdfium.PdfDocument(data) as document:
            if len(document) > _MAX_PAGES:
                raise InputError(f"{source.name} is over the limit of {_MAX_PAGES:,} pages. Split it.")
            pages = list(_page_texts(source, document))
    except pdfium.PdfiumError as error:
        raise DamagedError(f"{source.name} is not a readable PDF ({error}). Save it without a password.") from error
    blank = [number for number, page in enumerate(pages, 1) if not page.strip()]
    if len(blank) == len(pages):
        raise DamagedError(f"{source.name} has no text layer: it is only pictures. Run OCR on it, as with OCRmyPDF.")
    if blank:
        report.count("Pages of PDFs without text", f"{source.name}, page {blank[0]}", len(blank))
    # PDFium puts one of these two where it has met a hyphen at the end of a line.
    pages = [re.sub("[\x02\ufffe]\n?", "-\n", page.replace("\r\n", "\n")) for page in pages]
    return "\n".join(_without_running_heads(pages))


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    """The first bytes tell the three apart, since many a .doc or .docx is really RTF."""
    start = source.head[:1024]
    is_pdf = b"%PDF" in start or source.suffix == ".pdf"
    reader = _rich_text if start.lstrip().startswith(b"{\\rtf") else _pdf if is_pdf else _word
    return prose.records(source, reader(source, report), report)

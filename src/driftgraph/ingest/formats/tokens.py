"""Tables with a token a line: OpenCHJ, COHA's word-lemma-PoS files, and any other by naming its columns."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from driftgraph.errors import InputError
from driftgraph.ingest.formats import delimited
from driftgraph.ingest.formats.table import plain_name
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Annotation, Record, Report
from driftgraph.ingest.sources import Source
from driftgraph.ingest.wordclass import UNIVERSAL_TAGS

ROLES = ("form", "lemma", "pos", "sentence", "document", "date", "sense")
LAYOUTS = {"openchj": "document=1,sentence=5,form=6,lemma=7,pos=9", "coha": "form=1,lemma=2,pos=3"}
SENTENCE_MARKS = {".", "!", "?", "。", "！", "？"}
_UNSPACED = re.compile(r"[.,;:!?)\]]|['’](?:s|re|ve|ll|d|m)$|n['’]t$|[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_COHA_ID = re.compile(r"(?:@@|##)\d+$")


def space_before(form: str) -> str:
    return "" if _UNSPACED.match(form) else " "


def layout_of(head: list[str]) -> str | None:
    """The known layout that these first lines have, if any."""
    rows = [line.split("\t") for line in head]
    if rows and all(len(row) == 13 and row[4] in ("B", "I") for row in rows):
        return "openchj"
    if len(rows) > 3 and sum(len(row) == 3 and " " not in row[0].strip() + row[2] for row in rows) > 0.9 * len(rows):
        return "coha"
    return None


def guess_lemma_and_tag(rows: list[list[str]]) -> dict[str, int]:
    """The lemma column mostly starts as the word does; the tag column has universal tags, or else comes first."""

    def share(at: int, fits: Callable[[str, str], bool]) -> float:
        return sum(len(row) > at and fits(row[0].lower(), row[at]) for row in rows) / len(rows)

    others = list(range(1, max(map(len, rows), default=0)))
    found = {}
    alike = [at for at in others if share(at, lambda form, cell: form[:1] == cell.lower().strip("|")[:1]) > 0.7]
    if alike:  # a normalized or lower-case copy of the word is more like it than its lemma is
        found["lemma"] = min(alike, key=lambda at: share(at, lambda form, cell: form == cell.lower()))
    universal = [at for at in others if share(at, lambda _, cell: cell in UNIVERSAL_TAGS) > 0.9]
    if tags := universal or [
        at for at in others if at not in alike and share(at, lambda _, cell: cell.isdigit()) < 0.5
    ]:
        found["pos"] = tags[0]
    return found


def column_numbers(spec: str, header: list[str]) -> dict[str, int]:
    """Read "form=6,lemma=Lemma" into positions from zero."""
    names = [plain_name(name) for name in header]
    columns = {}
    for part in LAYOUTS.get(spec, spec).split(","):
        role, _, column = (piece.strip() for piece in part.partition("="))
        if role not in ROLES or not ((column.isdecimal() and int(column) > 0) or plain_name(column) in names):
            raise InputError(
                f"--columns: {part!r} is not understood. Write ROLE=COLUMN with a column's number or its name in the "
                f"first line, as in form=6,lemma=7. The roles are {', '.join(ROLES)}."
            )
        columns[role] = int(column) - 1 if column.isdecimal() else names.index(plain_name(column))
    if "form" not in columns:
        raise InputError("--columns must name the column with the words, as in form=1.")
    return columns


def token_rows(source: Source, spec: str | None) -> Iterator[tuple[int, dict[str, str], bool]]:
    """Each token's line, its cells by role, and whether it begins a sentence."""
    if source.suffix == ".csv":
        rows = (row for _, row in delimited.cells(source))
    else:
        rows = (line.rstrip("\n").split("\t") for line in source.lines())
    head = list(islice(rows, 200))
    spec = spec or layout_of(["\t".join(row) for row in head if any(row)])
    if spec is None:
        raise InputError(f"{source.name}: say which column holds what, as in --columns form=1,lemma=2,pos=3.")
    columns = column_numbers(spec, head[0] if head else [])
    has_header = spec not in LAYOUTS and not all(part.partition("=")[2].strip().isdecimal() for part in spec.split(","))
    begins, last_sentence = True, None
    for number, row in enumerate(chain(head, rows), 1):
        if not "".join(row).strip("\0 ") or (number == 1 and has_header):
            begins = True
            continue
        if len(row) <= columns["form"]:
            raise InputError(f"{source.name}, line {number} has only {len(row)} columns. Check --columns.")
        cells = {role: row[at].strip("\0") for role, at in columns.items() if at < len(row)}
        sentence = cells.get("sentence")
        yield number, cells, begins or sentence == "B" or (sentence != "I" and sentence != last_sentence)
        begins, last_sentence = sentence is None and cells["form"] in SENTENCE_MARKS, sentence


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    annotation = Annotation()
    record = Record(annotation)
    current: tuple[str | None, str | None] | None = None
    for number, cells, begins in token_rows(source, options.columns):
        form, document = cells["form"], (cells.get("document"), cells.get("date"))
        coha_id = form[:1] in "@#" and _COHA_ID.match(form)
        if document != current or coha_id:
            if annotation.starts:
                yield record
            annotation, current = Annotation(), document
            name = form[2:] if coha_id else document[0]
            record = Record(annotation, document[1], {"id": name} if name else {}, f"line {number}")
        if begins or form in ("@", "<p>"):
            annotation.end_sentence()
        if not coha_id and form not in ("@", "<p>"):
            annotation.add(form, cells.get("lemma", ""), cells.get("pos", ""), space_before(form))
    yield record

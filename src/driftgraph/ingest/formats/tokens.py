"""Tables with a token a line: OpenCHJ, COHA's word-lemma-PoS files, and any other by naming its columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from driftgraph.errors import InputError
from driftgraph.ingest.formats import delimited
from driftgraph.ingest.formats.grid import Column, Grid, Run, blocks, marks_after
from driftgraph.ingest.formats.table import plain_name
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Annotation, Record, Report
from driftgraph.ingest.sources import Source

ROLES = ("form", "lemma", "pos", "sentence", "document", "date", "sense")
LAYOUTS = {"openchj": "document=1,sentence=5,form=6,lemma=7,pos=9", "coha": "form=1,lemma=2,pos=3"}
SENTENCE_MARKS = (".", "!", "?", "。", "！", "？")
# What follows the word before it without a space: closing marks, clitics, and the characters of East Asia.
_CLOSING = tuple(".,;:!?)]")
_CLITICS = tuple(
    clitic.replace("'", mark) for clitic in ("'s", "'re", "'ve", "'ll", "'d", "'m", "n't") for mark in "'’"
)
_UNSPACED_SCRIPTS = ("\u3000", "\ua000"), ("\uff00", "\ufff0")
_COHA_ID = re.compile(r"(?:@@|##)\d+$")
_MOST_COLUMNS = 1000


def space_before(form: str) -> str:
    is_unspaced = any(first <= form[:1] < end for first, end in _UNSPACED_SCRIPTS)
    return "" if is_unspaced or form.startswith(_CLOSING) or form in _CLITICS else " "


def spaced_forms(forms: Column) -> np.ndarray:
    """`space_before` for a whole column. UTF-8 sorts as its characters do, so three bytes tell the script."""
    lead = forms.byte(0)
    spaced = ~forms.equals(*_CLITICS) & ~forms.starts_with(*_CLOSING)
    if (lead >= 0xE3).any():
        start = lead.astype(np.int64) << 16 | forms.byte(1).astype(np.int64) << 8 | forms.byte(2)
        for first, end in _UNSPACED_SCRIPTS:
            spaced &= (start < int.from_bytes(first.encode())) | (start >= int.from_bytes(end.encode()))
    return spaced


def layout_of(head: list[str]) -> str | None:
    """The known layout that these first lines have, if any."""
    rows = [line.split("\t") for line in head]
    if rows and all(len(row) == 13 and row[4] in ("B", "I") for row in rows):
        return "openchj"
    is_token = [len(row) == 3 and " " not in "".join(row).strip() and not row[2].isdecimal() for row in rows]
    if len(rows) > 3 and sum(is_token) > 0.9 * len(rows):
        return "coha"
    return None


def column_numbers(spec: str, header: list[str]) -> dict[str, int]:
    """Read "form=6,lemma=Lemma" into positions from zero."""
    names = [plain_name(name) for name in header]
    columns = {}
    for part in LAYOUTS.get(spec, spec).split(","):
        role, _, column = (piece.strip() for piece in part.partition("="))
        if role not in ROLES or not (
            (column.isdecimal() and 0 < int(column[:9]) <= _MOST_COLUMNS) or plain_name(column) in names
        ):
            raise InputError(
                f"--columns: {part!r} is not understood. Write ROLE=COLUMN with a column's number or its name in the "
                f"first line, as in form=6,lemma=7. The roles are {', '.join(ROLES)}."
            )
        columns[role] = int(column) - 1 if column.isdecimal() else names.index(plain_name(column))
    if "form" not in columns:
        raise InputError("--columns must name the column with the words, as in form=1.")
    return columns


def _blocks(source: Source) -> Iterator[bytes]:
    """The file's lines with tabs between their cells, also if it is CSV."""
    if source.suffix != ".csv":
        for block in blocks(source):
            yield block.replace(b"\0", b"")  # COHA's files are strewn with these
        return
    lines = ("\t".join(" ".join(cell.split()) for cell in row) + "\n" for _, row in delimited.cells(source))
    while block := "".join(islice(lines, 50_000)).encode():
        yield block


@dataclass(frozen=True)
class TokenBlock:
    """Some lines of tokens: their numbers, their cells by role, and which of them begin a sentence."""

    lines: np.ndarray
    cells: dict[str, Column]
    begins: np.ndarray


def token_blocks(source: Source, spec: str | None) -> Iterator[TokenBlock]:
    found = _blocks(source)
    first = next(found, b"")
    head = first[:20_000].decode(errors="ignore").split("\n")[:200]
    spec = spec or layout_of([line for line in head[:-1] or head if line.strip()])
    if spec is None:
        raise InputError(f"{source.name}: say which column holds what, as in --columns form=1,lemma=2,pos=3.")
    columns = column_numbers(spec, head[0].split("\t"))
    has_header = spec not in LAYOUTS and not all(part.partition("=")[2].strip().isdecimal() for part in spec.split(","))
    line, begins_next, last_sentence = 1, True, None
    for block in chain([first], found):
        grid = Grid(block, list(columns.values()), line)
        is_blank = grid.blank_lines()
        is_blank[0] |= has_header and line == 1
        if (short := np.flatnonzero(~is_blank & (grid.widths <= columns["form"]))).size:
            raise InputError(
                f"{source.name}, line {line + short[0]} has only {grid.widths[short[0]]} columns. Check --columns."
            )
        rows = np.flatnonzero(~is_blank & (grid.column(columns["form"]).sizes > 0))
        cells = {role: grid.column(at)[rows] for role, at in columns.items()}
        begins = marks_after(rows, is_blank)
        begins[0] |= begins_next
        if (sentence := cells.get("sentence")) is None:
            begins[1:] |= cells["form"].equals(*SENTENCE_MARKS)
        elif len(rows):
            begins[:-1] |= sentence.equals("B") | (sentence.changes(last_sentence) & ~sentence.equals("I"))
            last_sentence = sentence.text(-1)
        begins_next = bool(begins[-1])
        yield TokenBlock(rows + line, cells, begins[:-1])
        line += len(grid.widths)


def token_rows(source: Source, spec: str | None) -> Iterator[tuple[int, dict[str, str], bool]]:
    """Each token's line, its cells by role, and whether it begins a sentence."""
    for block in token_blocks(source, spec):
        for row, (line, begins) in enumerate(zip(block.lines.tolist(), block.begins.tolist(), strict=True)):
            yield line, {role: column.text(row) for role, column in block.cells.items()}, begins


def _run(block: TokenBlock, is_id: np.ndarray, annotation: Annotation) -> tuple[np.ndarray, Run]:
    """Which rows are words, and the words. COHA's "@" is a blanked-out word, and "<p>" a paragraph's edge."""
    form = block.cells["form"]
    is_gap = is_id | form.equals("@", "<p>")
    rows = np.flatnonzero(~is_gap)
    # A mark on the line of a word lies before that word.
    begins = marks_after(rows, is_gap | block.begins)
    if begins[0]:
        annotation.end_sentence()
    form = form[rows]
    lemma, tag = (
        block.cells[role][rows] if role in block.cells else form.cut(0, form.sizes) for role in ("lemma", "pos")
    )
    return rows, Run(form, (form, lemma, tag), spaced_forms(form), begins[1:])


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    annotation = Annotation()
    record = Record(annotation)
    current: dict[str, str] = {}
    for block in token_blocks(source, options.columns):
        form = block.cells["form"]
        report.understand(f"token columns {options.columns}" if options.columns else "the columns of OpenCHJ or COHA")
        is_id = form.starts_with("@@", "##")
        is_id[is_id] = [bool(_COHA_ID.match(form.text(row))) for row in np.flatnonzero(is_id).tolist()]
        keys = {role: block.cells[role] for role in ("document", "date") if role in block.cells}
        is_new = is_id.copy()
        for role, column in keys.items():
            is_new |= column.changes(current.get(role))
        rows, run = _run(block, is_id, annotation)
        for row in np.flatnonzero(is_new).tolist():
            run.move_into(annotation, int(np.searchsorted(rows, row)))
            if annotation.starts:
                yield record
            annotation, current = Annotation(), {role: column.text(row) for role, column in keys.items()}
            name = form.text(row)[2:] if is_id[row] else current.get("document")
            record = Record(annotation, current.get("date"), {"id": name} if name else {}, f"line {block.lines[row]}")
        run.move_into(annotation)
    yield record

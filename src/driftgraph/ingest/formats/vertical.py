"""Vertical (VRT) files: a token a line between XML-like tags, which need not be well-formed."""

import html
import re
from collections.abc import Iterator
from itertools import chain, islice

from driftgraph.ingest.formats.table import date_among
from driftgraph.ingest.formats.tokens import SENTENCE_MARKS, column_numbers, guess_lemma_and_tag, space_before
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Annotation, Record, Report
from driftgraph.ingest.sources import Source

_TAG = re.compile(r"<([/?!]?)([\w.:-]+)([^\t]*)>\s*$")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)=(?:"([^"]*)"|'([^']*)')""")
_DOCUMENTS = ("text", "doc")
_SENTENCES = ("s", "sentence", "p", "paragraph")


def recognizes(head: list[str]) -> bool:
    tokens = [line for line in head if not _TAG.match(line)]
    tabbed = sum("\t" in line.strip() and "<" not in line for line in tokens)
    return len(tokens) < len(head) and head[0].startswith("<") and tabbed > 0.8 * len(tokens)


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    lines = (line.rstrip("\n") for line in source.lines())
    head = list(islice(lines, 2000))
    rows = [line.split("\t") for line in head if line.strip() and not _TAG.match(line)]
    columns = column_numbers(options.columns, []) if options.columns else {"form": 0, **guess_lemma_and_tag(rows)}
    report.understand("token columns " + ", ".join(f"{role}={at + 1}" for role, at in columns.items()))
    form_at, lemma_at, tag_at = (columns.get(role, -1) for role in ("form", "lemma", "pos"))
    # Sketch Engine's "lempos" has the word class after a hyphen.
    lempos = lemma_at > 0 and all(row[lemma_at][-2:-1] == "-" for row in rows if len(row) > lemma_at)
    marked = any(re.match(r"<(s|sentence)[ >]", line) for line in head)
    annotation, first_line, glued = Annotation(), 1, False
    opened: list[tuple[str, dict[str, str]]] = []

    def record() -> Record:
        dates = [date_among(attributes, options) for _, attributes in reversed(opened)]
        metadata = {key: value for _, attributes in opened for key, value in attributes.items()}
        return Record(annotation, next(filter(None, dates), None), metadata, f"line {first_line}")

    for number, line in enumerate(chain(head, lines), 1):
        if line.startswith("<") and (tag := _TAG.match(line)):
            kind, name, rest = tag.groups()
            if name == "g":
                glued = True
            elif name in _SENTENCES:
                annotation.end_sentence()
            elif kind == "/" and opened and opened[-1][0] == name:
                if annotation.starts:
                    yield record()
                annotation = Annotation()
                opened.pop()
            elif not kind and not rest.endswith("/"):
                attributes = {key: html.unescape(one or other) for key, one, other in _ATTRIBUTE.findall(rest)}
                if name in _DOCUMENTS or (name != "date" and date_among(attributes, options)):
                    if annotation.starts:
                        yield record()
                    annotation, first_line = Annotation(), number
                    opened = [*(outer for outer in opened if outer[0] != name), (name, attributes)]
        elif line.strip():
            cells = [*html.unescape(line).split("\t"), *[""] * (1 + max(columns.values()))]
            form, lemma = cells[form_at], cells[lemma_at][: -2 if lempos else None].strip("|")
            annotation.add(form, lemma, cells[tag_at], "" if glued else space_before(form))
            glued = False
            if not marked and form in SENTENCE_MARKS:
                annotation.end_sentence()
    if annotation.starts:
        yield record()

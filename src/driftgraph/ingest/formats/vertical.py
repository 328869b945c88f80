"""Vertical (VRT) files: a token a line between XML-like tags, which need not be well-formed."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from driftgraph.ingest.formats import parlamint
from driftgraph.ingest.formats.columns import date_among
from driftgraph.ingest.formats.grid import Column, Grid, Run, blocks, marks_after
from driftgraph.ingest.formats.tokens import SENTENCE_MARKS, column_numbers, spaced_forms
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Annotation, Record, Report
from driftgraph.ingest.sources import Source
from driftgraph.ingest.wordclass import UNIVERSAL_TAGS

_TAG = re.compile(r"<([/?!]?)([\w.:-]++)([^\t]*)>\s*+$")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]+)=(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(rb"&#?\w{1,10};")
# Korp and the Corpus Workbench name the columns in a comment.
_DECLARED = re.compile(r"<!-- *(?:#vrt positional-attributes|Positional attributes): *([^>]{0,2000}?) ?-->")
_DECLARED_ROLES = {"form": ("word", "form"), "lemma": ("lemma", "baseform", "lempos"), "pos": ("upos", "pos", "tag")}
_DOCUMENTS = ("text", "doc", "speech")
_SENTENCES = ("s", "sentence", "p", "paragraph")
_SENTENCE_TAGS = tuple(f"<{name}{end}" for name in _SENTENCES for end in "> ") + tuple(f"</{n}>" for n in _SENTENCES)
_DIGITS = re.compile(r"\d")
_SAMPLE = 60_000
_ENOUGH_ROWS = 200


def recognizes(head: list[str]) -> bool:
    tokens = [line for line in head if not _TAG.match(line)]
    tabbed = sum("\t" in line.strip() and "<" not in line for line in tokens)
    return len(tokens) < len(head) and head[0].startswith("<") and tabbed > 0.8 * len(tokens)


@dataclass(frozen=True)
class _Layout:
    columns: dict[str, int]
    has_lempos: bool  # Sketch Engine's lemma has the word class after a hyphen


def _guess_lemma_and_tag(rows: list[list[str]]) -> dict[str, int]:
    """The lemma column mostly starts as the word does; the tag column has universal tags, or else comes first."""

    def share(at: int, fits: Callable[[str, str], bool]) -> float:
        return sum(len(row) > at and fits(row[0].lower(), row[at]) for row in rows) / len(rows)

    others = list(range(1, min(30, max(map(len, rows), default=0))))
    found = {}
    alike = [at for at in others if share(at, lambda form, cell: form[:1] == cell.lower().strip("|")[:1]) > 0.7]
    if alike:  # a normalized or lower-case copy of the word is more like it than its lemma is
        found["lemma"] = min(alike, key=lambda at: share(at, lambda form, cell: form == cell.lower()))
    universal = [at for at in others if share(at, lambda _, cell: cell in UNIVERSAL_TAGS) > 0.9]
    if tags := universal or [at for at in others if at not in alike and share(at, lambda _, c: c.isdigit()) < 0.5]:
        found["pos"] = tags[0]
    return found


def _layout(source: Source, start: str, options: Reading) -> _Layout:
    """The columns that the user or the file names, or else a guess, which is made once for like files of a folder."""
    declared = _DECLARED.search(start)
    names = [name.rstrip("/").lower() for name in declared[1].split()] if declared else []
    first = re.search(r"^[^<\n].*", start, re.MULTILINE)
    key = ("vertical", source.path.parent, *names, first[0].count("\t") if first else 0)
    if key in source.collection.shared:
        return source.collection.shared[key]
    rows = [line.split("\t") for line in start.split("\n")[:2000] if line.strip() and not _TAG.match(line)]
    if options.columns:
        columns = column_numbers(options.columns, names)
    else:
        named = {role: [names.index(n) for n in usual if n in names] for role, usual in _DECLARED_ROLES.items()}
        columns = {"form": 0} | ({r: at[0] for r, at in named.items() if at} if names else _guess_lemma_and_tag(rows))
    lemmas = [row[columns["lemma"]] for row in rows[:-1] or rows if len(row) > columns.get("lemma", len(row))]
    layout = _Layout(columns, bool(lemmas) and all(lemma[-2:-1] == "-" for lemma in lemmas))
    if len(rows) >= _ENOUGH_ROWS:
        source.collection.shared[key] = layout
    return layout


def _unescaped(block: bytes) -> bytes:
    """Entities in the tokens' lines. A "<" that would start a line has a space put before it, to make no tag."""

    def plain(found: re.Match[bytes]) -> bytes:
        start = block.rfind(b"\n", max(0, found.start() - 5000), found.start()) + 1
        text = html.unescape(found[0].decode())
        if block.startswith(b"<", start) or not text.isprintable():
            return found[0]
        return b" <" if text == "<" and start == found.start() else text.encode()

    return _ENTITY.sub(plain, block) if b"&" in block else block


def _first_of_set(lemma: Column) -> Column:
    """Korp writes the possible lemmas as |one|other|."""
    is_set = lemma.byte(0) == ord("|")
    if not is_set.any():
        return lemma
    bars = np.append(np.flatnonzero(lemma.data == ord("|")), len(lemma.data))
    starts = lemma.starts + is_set
    return Column(
        lemma.data, starts, np.where(is_set, np.minimum(bars[np.searchsorted(bars, starts)], lemma.ends), lemma.ends)
    )


class _Reader:
    def __init__(self, source: Source, options: Reading, report: Report) -> None:
        self.source, self.options, self.report = source, options, report
        self.annotation, self.first_line = Annotation(), 1
        self.opened: list[tuple[str, dict[str, str], str]] = []
        self.is_glued = self.has_sentences = False

    def _date(self, attributes: dict[str, str]) -> str:
        name, date = date_among(attributes, self.options.date_column)
        if not date and not self.options.date_column:  # Korp's and ParlaMint's spans
            name = next((name for name in ("datefrom", "from") if len(attributes.get(name, "")) >= 8), None)
            date, last = attributes.get(name or "", ""), attributes.get("dateto", "")
            date = (
                f"{date[:4]}-{last[:4]}" if date and last[:4] > date[:4] else date[:4] if last[:6] > date[:6] else date
            )
        if date:
            self.report.understand(f"date from the attribute {name!r}")
        return date if name else ""

    def _finished(self, run: Run, tokens_before: int | None) -> Iterator[Record]:
        run.move_into(self.annotation, tokens_before)
        if self.annotation.starts:
            date = next((date for _, _, date in reversed(self.opened) if date), None)
            fields = {key: value for _, attributes, _ in self.opened for key, value in attributes.items() if value}
            yield Record(self.annotation, date, parlamint.with_common_names(fields), f"line {self.first_line}")
            self.annotation = Annotation()

    def _tag(self, text: str, line: int, run: Run, tokens_before: int) -> Iterator[Record]:
        """A document starts at a tag that is named like one or has a date, and ends with it."""
        tag = _TAG.match(text)
        kind, name, rest = tag.groups() if tag else ("?", "", "")
        names = [each for each, _, _ in self.opened]
        if kind == "/" and name in names:
            yield from self._finished(run, tokens_before)
            del self.opened[names.index(name) :]
        elif not kind and not rest.endswith("/") and name != "date":
            attributes = {key: html.unescape(one or other) for key, one, other in _ATTRIBUTE.findall(rest)}
            date = self._date(attributes) if _DIGITS.search(rest) else ""
            is_same_day = name in _SENTENCES and self.opened and self.opened[-1][::2] == (name, date)
            if (name in _DOCUMENTS or date) and not is_same_day:
                yield from self._finished(run, tokens_before)
                outer = self.opened[: names.index(name)] if name in names else self.opened[-20:]
                self.opened = [*outer, (name, attributes, date)]
                self.first_line = line

    def _block(self, grid: Grid, layout: _Layout) -> tuple[np.ndarray, np.ndarray, Run]:
        """The lines of the block's tokens, those of the tags that need a closer look, and the tokens."""
        lines = grid.lines
        is_tag = (lines.byte(0) == ord("<")) & (grid.widths == 1) & (lines.sizes > 2)
        form, lemma, tag = (grid.column(layout.columns.get(role, -1)) for role in ("form", "lemma", "pos"))
        rows, tags = np.flatnonzero(~is_tag & ~grid.blank_lines() & (form.sizes > 0)), np.flatnonzero(is_tag)
        form, lemma, tag_lines = form[rows], _first_of_set(lemma[rows]), lines[tags]
        form = form.cut(form.starts_with(" <"), 0)
        is_sentence, is_glue = np.zeros_like(is_tag), np.zeros_like(is_tag)
        is_sentence[tags] = tag_lines.starts_with(*_SENTENCE_TAGS)
        is_glue[tags] = tag_lines.starts_with("<g/>", "<g />")
        self.has_sentences = self.has_sentences or bool(tag_lines.starts_with("<s>", "<s ", "<sentence").any())
        glued, last = marks_after(rows, is_glue), marks_after(rows, is_sentence)
        if last[0]:
            self.annotation.end_sentence()
        glued[0] |= self.is_glued
        self.is_glued = bool(glued[-1])
        last = last[1:] if self.has_sentences else last[1:] | form.equals(*SENTENCE_MARKS)
        labels = form, lemma.cut(0, 2 * (lemma.byte(-2) == ord("-"))) if layout.has_lempos else lemma, tag[rows]
        # A sentence's tag matters only if it has a date.
        may_be_dated = tag_lines.contains("ate", "ear", "ime", "atum", self.options.date_column or "period")
        is_plain = is_glue[tags] | (is_sentence[tags] & ~may_be_dated)
        return rows, tags[~is_plain], Run(form, labels, spaced_forms(form) & ~glued[:-1], last)

    def records(self) -> Iterator[Record]:
        line, layout, run = 1, None, None
        for block in blocks(self.source):
            if layout is None:
                layout = _layout(self.source, block[:_SAMPLE].decode(errors="ignore"), self.options)
                self.report.understand(
                    "token columns " + ", ".join(f"{r}={at + 1}" for r, at in layout.columns.items())
                )
            grid = Grid(_unescaped(block), list(layout.columns.values()), line)
            rows, tags, run = self._block(grid, layout)
            for row, before in zip(tags.tolist(), np.searchsorted(rows, tags).tolist(), strict=True):
                yield from self._tag(grid.lines.text(row), line + row, run, before)
            run.move_into(self.annotation)
            line += len(grid.widths)
        if run:
            yield from self._finished(run, None)


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    return _Reader(source, options, report).records()

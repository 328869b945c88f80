"""CoNLL-U, and CoNLL-U Plus, whose first line names its columns."""

import re
from collections.abc import Iterator

import numpy as np

from driftgraph.errors import InputError
from driftgraph.ingest.dates import date_in_name
from driftgraph.ingest.formats import parlamint
from driftgraph.ingest.formats.columns import date_among
from driftgraph.ingest.formats.grid import Column, Grid, Run, blocks, marks_after
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Annotation, Record, Report
from driftgraph.ingest.sources import Source

_STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_USED = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "MISC")
_DECLARED = re.compile(rb"#\s*global\.columns\s*=(.*)")
_ABOUT_A_SENTENCE = ("sent_id", "text =", "text_", "newpar", "s_", "global.")
_PASSED_OVER = tuple(f"# {start}" for start in _ABOUT_A_SENTENCE)


def _filled(column: Column) -> Column:
    return column.blanked(column.equals("_"))


def _not_conllu(source: Source, line: int, names: list[str]) -> InputError:
    return InputError(
        f"{source.name}, line {line} is not CoNLL-U, which has a number and {len(names) - 1} more columns. "
        "For another layout, give --input-format tokens and --columns."
    )


class _Reader:
    def __init__(self, source: Source, options: Reading, report: Report) -> None:
        self.source, self.options, self.report = source, options, report
        self.speeches = parlamint.speech_table(source)
        self.annotation, self.first_line = Annotation(), 1
        self.fields: dict[str, str] = {}
        self.is_spaced = True
        self.ids_have_years = True

    def _run(self, grid: Grid, names: list[str], is_comment: np.ndarray) -> tuple[np.ndarray, Run]:
        """The lines of the block's words, and the words."""
        label, form, lemma, universal, native, misc = (
            grid.column(names.index(name) if name in names else -1) for name in _USED
        )
        is_blank = grid.blank_lines()
        is_row = ~is_blank & ~is_comment
        is_numbered = (label.byte(0) - ord("0") < 10) | label.equals("_") if "ID" in names else True
        if (odd := np.flatnonzero(is_row & ~(is_numbered & (grid.widths == len(names))))).size:
            raise _not_conllu(self.source, grid.first_line + int(odd[0]), names)
        # 3-4 is a contraction of the words that follow it, and 8.1 a word that is not in the text.
        is_range = is_row & label.contains("-")
        rows = np.flatnonzero(is_row & ~is_range & ~label.contains(".") & (form.sizes > 0))
        shown, is_part = rows.copy(), np.zeros(len(rows), bool)
        is_hidden = is_part.copy()
        for row in np.flatnonzero(is_range).tolist():
            if not (span := re.fullmatch(r"(\d{1,6})-(\d{1,6})", label.text(row))):
                raise _not_conllu(self.source, grid.first_line + row, names)
            first = int(np.searchsorted(rows, row))
            end = first + max(1, min(int(span[2]) - int(span[1]) + 1, 20))
            shown[first:end], is_part[first:end], is_hidden[first + 1 : end] = row, True, True
        spaced = np.concatenate([[self.is_spaced], ~misc[shown].contains("SpaceAfter=No")])
        self.is_spaced = bool(spaced[-1])
        ends = marks_after(rows, is_blank)
        if ends[0]:
            self.annotation.end_sentence()
        lemmas = _filled(lemma[rows]).otherwise(form[rows].blanked(~is_part))
        labels = (
            form[np.where(is_hidden, rows, shown)],
            lemmas,
            _filled(universal[rows]).otherwise(_filled(native[rows])),
        )
        return rows, Run(form[shown].blanked(is_hidden), labels, spaced[:-1], ends[1:])

    def _date(self) -> str | None:
        name, date = date_among(self.fields, self.options.date_column)
        if date:
            self.report.understand(f"date from the comment {name!r}")
            return date
        # Ids such as doc1999 and doc2000 are serial numbers if an earlier one had no year.
        named = date_in_name(self.fields.get("id", ""))
        self.ids_have_years = self.ids_have_years and (named is not None or "id" not in self.fields)
        if named and (named.end - named.start < 1 or (self.ids_have_years and not self.source.named_date)):
            self.report.understand("date from the id of each document")
            return named.label
        return None

    def _finished(self, next_line: int, fields: dict[str, str]) -> Record:
        self.fields |= self.speeches.get(self.fields.get("id", ""), {})
        record = Record(self.annotation, self._date(), self.fields, f"line {self.first_line}")
        self.annotation, self.fields, self.first_line = Annotation(), fields, next_line
        return record

    def _comment(self, comment: str, line: int, run: Run, tokens_before: int, is_inside: bool) -> Iterator[Record]:
        """A new document starts at `newdoc`, and wherever a sentence has another date than the last."""
        key, _, value = (part.strip() for part in comment[1:].partition("="))
        name = key.removeprefix("meta::").removeprefix("newdoc").lstrip(" _")
        is_redated = (
            is_inside and self.fields.get(name) != value and date_among({name: value}, self.options.date_column)[1]
        )
        if key.startswith("newdoc") or is_redated:
            run.move_into(self.annotation, tokens_before)
            if self.annotation.starts:
                yield self._finished(line, dict(self.fields) if is_redated and not key.startswith("newdoc") else {})
            is_inside = False
        if value and not is_inside and not comment[1:].lstrip().startswith(_ABOUT_A_SENTENCE):
            self.fields[name] = value

    def records(self) -> Iterator[Record]:
        names, line = list(_STANDARD), 1
        for block in blocks(self.source, b"\n\n"):
            if line == 1 and (declared := _DECLARED.match(block)):
                names = declared[1].decode().split()
                if "FORM" not in names:
                    raise InputError(f"{self.source.name} names no column FORM in its first line. Add the words.")
            grid = Grid(block, [names.index(name) for name in _USED if name in names], line)
            is_comment = grid.lines.byte(0) == ord("#")
            rows, run = self._run(grid, names, is_comment)
            comments = np.flatnonzero(is_comment)
            comments = comments[~grid.lines[comments].starts_with(*_PASSED_OVER)]
            for row, before in zip(comments.tolist(), np.searchsorted(rows, comments).tolist(), strict=True):
                is_inside = bool(self.annotation.starts) or before > run.taken
                yield from self._comment(grid.lines.text(row), line + row, run, before, is_inside)
            run.move_into(self.annotation)
            line += len(grid.widths)
        if self.annotation.starts or self.first_line == 1:
            yield self._finished(line, {})


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    return _Reader(source, options, report).records()

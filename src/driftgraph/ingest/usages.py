"""Uses of words with their senses: from usage tables, DWUG folders, and files with a token a line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from driftgraph.errors import InputError
from driftgraph.ingest.dates import date_in_name, middle, parse_date
from driftgraph.ingest.formats import delimited, table, tokens
from driftgraph.ingest.lists import cell_rows
from driftgraph.ingest.records import Form
from driftgraph.ingest.sources import Source, single_source, sources_of

# `tokens` holds the forms to the left and to the right where the input is already split, with None between sentences.
COLUMNS = ["word", "sense", "date", "year", "left", "target", "right", "tokens"]
_WORD, _SENSE = ("word", "lemma"), ("sense", "label", "cluster", "meaning")
_OFFSETS = ("indexestargettoken",)
_NO_SENSE = ("", "_", "*", "-", "none", "(none)", "null")
_TOKENS_A_SIDE = 40
_ESCAPED = re.compile(r"^'(?=\s*[=+\-@])")  # as written to keep a spreadsheet from seeing a formula

Usage = list[Any]


def _dated(place: str, value: object) -> tuple[str, float]:
    parsed = parse_date(value)
    if parsed is None:
        raise InputError(f"{place} has no date ({table.cell_text(value)!r}). Give each use a year or a date.")
    date = parsed.either
    return date.label, middle(date.start, date.end)


def _cell(row: Mapping[str, Any], names: Sequence[str]) -> str:
    cells = (table.cell_text(row[column]) for column in table.find_columns(row, None, names))
    return _ESCAPED.sub("", next(filter(None, cells), ""))


def _parts(place: str, row: Mapping[str, Any]) -> list[str]:
    """The text before the word, the word, and the text after it."""
    whole = table.find_columns(row, None, ("context", "sentence", "text"))
    if table.find_columns(row, None, ("left", "right")) and _cell(row, ("target",)):
        return [_cell(row, (part,)) for part in ("left", "target", "right")]
    text, target = str(row[whole[0]]) if whole else "", _cell(row, ("target", *_WORD))
    if span := re.fullmatch(r"(\d+):(\d+)", _cell(row, _OFFSETS)):
        first, end = map(int, span.groups())
    elif found := re.search(rf"\b{re.escape(target)}\b", text, re.IGNORECASE) or re.search(re.escape(target), text):
        first, end = found.span()
    else:
        raise InputError(f"{place} does not show where {target!r} stands. Give the columns left, target and right.")
    return [text[:first], text[first:end], text[end:]]


def _rows(source: Source, usual: Sequence[str]) -> Iterator[table.Row]:
    return table.named_rows(source.name, cell_rows(source, usual), None, usual)


def _offsets_that_fit(rows: list[table.Row]) -> int:
    """How many targets lie between the edges of words."""
    parts = (_parts(place, row) for place, row in rows)
    return sum(
        bool(re.fullmatch(r"\W?\0\w(.*\w)?\0\W?", f"{left[-1:]}\0{word}\0{right[:1]}")) for left, word, right in parts
    )


def _use_rows(source: Source) -> list[table.Row]:
    """Offsets count every character. Whether quotation marks belong to the context is told by which offsets fit."""
    if b"indexes_target_token" not in source.head[:2000] or b"\t" not in source.head[:2000]:
        return list(_rows(source, _WORD))
    readings, refusal = [], None
    for quoted in (False, True):
        try:
            readings.append(
                list(table.named_rows(source.name, delimited.cells(source, None, _WORD, quoted), None, _WORD))
            )
        except InputError as error:
            refusal = refusal or error
    if refusal and not readings:
        raise refusal
    return max(readings, key=lambda rows: _offsets_that_fit([each for each in rows if _cell(each[1], _OFFSETS)]))


def _from_table(source: Source, senses: Mapping[str, str] | None = None) -> Iterator[Usage]:
    for place, row in _use_rows(source):
        place = f"{source.name}, {place}"
        if not (word := _cell(row, _WORD)):
            raise InputError(f"{place} names no word. Give the columns word, sense, year, left, target and right.")
        sense = _cell(row, _SENSE) if senses is None else senses.get(_cell(row, ("identifier",)), "")
        yield [word, sense, *_dated(place, _cell(row, table.DATE_NAMES)), *_parts(place, row), None]


def _from_dwug(folder: Path) -> Iterator[Usage]:
    """The layout of Schlechtweg et al. (2021). Cluster -1 holds the uses that could not be judged."""
    for uses in sorted(folder.glob("data/*/uses.csv")):
        clusters = [folder / "clusters" / kind / f"{uses.parent.name}.csv" for kind in ("opt", "")]
        rows = [
            row
            for file in clusters[: 1 if clusters[0].exists() else 2]
            if file.exists()
            for _, row in _rows(single_source(file), _SENSE)
        ]
        senses = {_cell(row, ("identifier",)): sense for row in rows if (sense := _cell(row, _SENSE)) != "-1"}
        yield from _from_table(single_source(uses), senses)


def _from_tokens(source: Source, columns: str, date: str) -> Iterator[Usage]:
    named = next(filter(None, map(date_in_name, reversed(source.plain_path.parts))), None)
    forms: list[Form | None] = []
    tagged, document = [], None
    for line, cells, begins in tokens.token_rows(source, columns):
        forms += [None] * (_TOKENS_A_SIDE if cells.get("document") != document else begins)
        document = cells.get("document")
        if (sense := cells.get("sense", "").strip()).lower() not in _NO_SENSE:
            when = _dated(f"{source.name}, line {line}", date or cells.get("date") or (named and named.label))
            tagged.append((len(forms), cells.get("lemma") or cells["form"], sense, when, cells["form"]))
        forms.append((cells["form"], cells.get("lemma", ""), ""))
    for at, word, sense, when, target in tagged:
        sides = forms[max(0, at - _TOKENS_A_SIDE) : at], forms[at + 1 : at + 1 + _TOKENS_A_SIDE]
        left, right = ("".join(tokens.space_before(form[0]) + form[0] for form in side if form) for side in sides)
        yield [word, sense, *when, left.strip(), target, right, sides]


def read_usages(paths: Sequence[str | Path], columns: str | None = None, dates: Sequence[str] = ()) -> pd.DataFrame:
    """Every use, with an empty `sense` where it has no label. `year` is the middle of its date."""
    if dates and len(dates) != len(paths):
        raise InputError(f"Give --date once for each of the {len(paths)} files of labels, in their order.")
    found: list[Usage] = []
    for path, date in zip(map(Path, paths), dates or [""] * len(paths), strict=True):
        before = len(found)
        if any(path.glob("data/*/uses.csv")):
            found += _from_dwug(path)
        else:
            for source in sources_of(path):
                found += _from_tokens(source, columns, date) if columns else _from_table(source)
        if len(found) == before:
            raise InputError(f"{path} holds no uses. For a token a line, name its columns: --columns form=1,sense=5")
    return pd.DataFrame(found, columns=COLUMNS)

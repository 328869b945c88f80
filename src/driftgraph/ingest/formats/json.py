"""JSON Lines, and JSON that holds a list of objects: plain, as pandas writes it, or as pages of an API's results."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import orjson

from driftgraph.ingest.formats import rows, table
from driftgraph.ingest.formats.columns import Nested
from driftgraph.ingest.records import Report
from driftgraph.ingest.refusals import DamagedError, NotTextsError
from driftgraph.ingest.sources import Source

TWITTER_ARCHIVE = re.compile(r"\s*window\.YTD\.[\w.]+\s*=\s*")
_LISTS_OF_RESULTS = ("data", "results", "items", "hits", "docs", "records", "articles", "statuses", "children", "rows")
_LENIENT = json.JSONDecoder(strict=False)
# Between values: white space, commas, comments and the fences of Markdown.
_SPACE = re.compile(r"(?:[\s,]|(?:#|//|```).*)*+")
_LAST_COMMA = re.compile(r",\s*(?=[}\]],?\Z)")
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_FIRST_VALUES = 20
_MOST_BROKEN = 0.02

Values = Iterator[tuple[str, Any]]


def _lenient_values(text: str) -> list[Any]:
    """What Python writes and JSON forbids (NaN, half an emoji, a raw tab), and several values one after another."""
    values, at, text = [], 0, text[:-20] + _LAST_COMMA.sub("", text[-20:].rstrip())
    while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        value, at = _LENIENT.raw_decode(text, at)
        values.append(value)
    again = json.dumps(values, ensure_ascii=False)
    return json.loads(_HALF_A_PAIR.sub("\ufffd", again)) if _HALF_A_PAIR.search(again) else values


def _invalid(source: Source, error: Exception, first_line: int) -> DamagedError:
    line = first_line + getattr(error, "lineno", 1) - 1
    cause = getattr(error, "msg", "it is nested too deeply, or has a number that is too long")
    return DamagedError(f"{source.name}, line {line} is not valid JSON ({cause}). Mend or remove that line.")


def _mended(source: Source, text: str, place: str, report: Report) -> list[Any]:
    values = _lenient_values(text)
    if values:
        report.count("Places where JSON is not strict (NaN, half an emoji), read all the same", f"{source.name}{place}")
    return values


def _line_values(source: Source, report: Report) -> Values:
    """A broken line is left out, as long as such lines are rare."""
    broken: list[DamagedError] = []
    number = position = 0
    for number, line in enumerate(source.utf8_lines(), 1):
        position += len(line)
        try:
            values = [orjson.loads(line)]
        except orjson.JSONDecodeError:
            try:
                values = _mended(source, source.decoded(line, position).rstrip(), f", line {number}", report)
            except (ValueError, RecursionError) as error:
                values = []
                broken.append(_invalid(source, error, number))
                report.count("Lines that are not JSON, left out", f"{source.name}, line {number}")
                if len(broken) > 10 + _MOST_BROKEN * number:
                    raise broken[0] from error
        for value in values:
            yield f"line {number}", value
    if len(broken) > max(number > 2, _MOST_BROKEN * number):
        raise broken[0]


def _is_value(line: str) -> bool:
    try:
        return bool(_lenient_values(line))
    except (ValueError, RecursionError):
        return False


def _values(source: Source, report: Report) -> Values:
    head = list(islice((line for line in source.lines() if not _SPACE.fullmatch(line)), 3))
    is_line = [line.lstrip().startswith(("{", "[{")) and _is_value(line) for line in head if len(head) > 1]
    if is_line and (is_line[0] or (head[0].strip() != "[" and is_line[1:] == [True, True] and head[0][0] != "[")):
        yield from _line_values(source, report)
    elif head:
        text = source.text()
        text = text[assigned.end() :].rstrip("; \n") if (assigned := TWITTER_ARCHIVE.match(text)) else text
        try:
            yield "", orjson.loads(text)
        except orjson.JSONDecodeError:
            try:
                values = _mended(source, text, "", report)
            except (ValueError, RecursionError) as error:
                raise _invalid(source, error, 1) from error
            yield "", values if len(values) > 1 else next(iter(values), [])


class _Shapes:
    """Finds the rows in a value, which are the objects that have a wanted field."""

    def __init__(self, given: str | None, usual: Sequence[str]) -> None:
        self.given, self.usual = given, usual

    def _wanted(self, item: dict[str, Any]) -> list[str]:
        return table.find_columns(item, self.given, self.usual)

    def _is_row(self, item: Any) -> bool:
        fields = rows.flat(item) if isinstance(item, dict) else {}
        return bool(self._wanted(fields | {name.leaf: 0 for name in fields if isinstance(name, Nested)}))

    def _lists(self, value: dict[str, Any], depth: int = 0) -> Iterator[tuple[str, list[Any]]]:
        for key, inner in value.items():
            if isinstance(inner, list) and any(map(self._is_row, inner[:_FIRST_VALUES])):
                yield key, inner
            elif isinstance(inner, dict) and depth < 2 and key != "includes":
                yield from self._lists(inner, depth + 1)

    def _by_column(self, value: dict[str, Any]) -> list[Any] | None:
        """pandas' and R's layouts."""
        titles, data = value.get("columns"), value.get("data")
        if isinstance(titles, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
            return [dict(zip(map(str, titles), row, strict=False)) for row in data]
        texts = value[wanted[0]] if (wanted := self._wanted(value)) else None
        if isinstance(texts, dict) and len(value) == 1 and not all(map(str.isdecimal, texts)):
            return None  # {"tweet": {...}}
        if isinstance(texts, dict) and all(
            isinstance(cells, dict) and cells.keys() & texts for cells in value.values()
        ):
            return [{column: cells.get(key) for column, cells in value.items()} for key in texts]
        if isinstance(texts, list) and all(isinstance(c, list) and len(c) == len(texts) for c in value.values()):
            return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
        return None

    def inside(self, value: Any) -> list[Any] | None:
        """The rows that this value wraps, or None if it is a row itself."""
        if not isinstance(value, dict):
            return value if isinstance(value, list) else None
        if (by_column := self._by_column(value)) is not None:
            return by_column
        lists = list(self._lists(value))
        results = [pair for pair in lists if table.plain_name(pair[0]) in _LISTS_OF_RESULTS]
        has_text = any(value[key] and not isinstance(value[key], dict) for key in self._wanted(value))
        if results or (lists and not has_text):
            # The date of a sitting holds for its speeches, but the time at which a page was fetched does not.
            shared = {key: value[key] for key in table.find_columns(value, None, table.OWN_DATE_NAMES)}
            return [_dated_by(shared, row) for _, found in results or lists for row in found]
        if len(value) > 1 and not has_text and all(map(self._is_row, value.values())):
            return [{"id": key} | row for key, row in value.items()]
        return None


def _dated_by(shared: dict[str, Any], row: Any) -> Any:
    is_undated = shared and isinstance(row, dict) and not table.find_columns(row, None, table.DATE_NAMES)
    return shared | row if is_undated else row


def _unpacked(values: Values, shapes: _Shapes, depth: int = 0) -> Values:
    """Look into the values only if the first few show that it is needed, for it costs more than parsing them."""
    head = list(islice(values, _FIRST_VALUES))
    if depth > 2 or all(shapes.inside(value) is None for _, value in head):
        return chain(head, values)

    def items() -> Values:
        for place, value in chain(head, values):
            if (inside := shapes.inside(value)) is not None:
                yield from ((f"{place}{place and ', '}item {at}", item) for at, item in enumerate(inside, 1))
            else:
                yield place, value

    return _unpacked(items(), shapes, depth + 1)


def _rows(source: Source, given: str | None, usual: Sequence[str], report: Report) -> Iterator[table.Row]:
    found = False
    for place, value in _unpacked(_values(source, report), _Shapes(given, usual)):
        if isinstance(value, dict):
            found = True
            yield place, rows.flat(value) if dict in map(type, value.values()) else value
        elif found:
            report.count("Items of JSON that are not objects, left out", f"{source.name}, {place}")
        elif value is not None:
            where = f"{source.name}, {place}" if place else source.name
            raise NotTextsError(f'{where} is not an object. Write {{"year": 1900, "text": "..."}}.')


def tables(source: Source, given: str | None, usual: Sequence[str], report: Report) -> Iterator[Iterator[table.Row]]:
    yield _rows(source, given, usual, report)

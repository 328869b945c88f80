"""JSON Lines, and JSON that holds a list of objects."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import orjson

from driftgraph.errors import InputError
from driftgraph.ingest.formats import table
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.sources import MAX_WHOLE_FILE, Source


def _load(name: str, text: str, first_line: int) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"{name}, line {line} is not valid JSON ({error.msg}). Mend or remove that line.") from error


def _flat(item: dict[str, Any]) -> dict[str, Any]:
    """Lift the fields of nested objects, such as {"meta": {"year": 1900}}, where their names are free."""
    flat = {key: value for key, value in item.items() if not isinstance(value, dict)}
    for key, value in item.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}" if inner in flat else inner: cell for inner, cell in value.items()}
    return flat


def _items(value: Any, options: Reading) -> list[Any]:
    """The rows of a list, of an object that wraps one, or of an object keyed by column or by id."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    text = table.find_columns(value, options.text_column, table.TEXT_NAMES)
    if text and isinstance(value[text[0]], str):
        return [value]
    if lists := [rows for rows in value.values() if isinstance(rows, list) and rows and isinstance(rows[0], dict)]:
        return list(chain.from_iterable(lists))
    if text and all(isinstance(cells, dict) for cells in value.values()):
        return [{column: cells.get(key) for column, cells in value.items()} for key in value[text[0]]]
    if text and all(isinstance(cells, list) and len(cells) == len(value[text[0]]) for cells in value.values()):
        return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    if value and all(isinstance(row, dict) for row in value.values()):
        return [{"id": key, **row} for key, row in value.items()]
    return [value]


def _values(source: Source, options: Reading) -> Iterator[tuple[str, Any]]:
    lines = ((number, line) for number, line in enumerate(source.lines(), 1) if not line.isspace())
    head = list(islice(lines, 2))
    one_a_line = len(head) == 2 and head[0][1].lstrip().startswith("{") and head[0][1].rstrip().endswith("}")
    if one_a_line:
        yield from ((f"line {n}", _load(source.name, line.rstrip(), n)) for n, line in chain(head, lines))
    elif head:
        pieces, size = [], 0
        for line in source.lines():
            pieces.append(line)
            size += len(line)
            if size > MAX_WHOLE_FILE:
                raise InputError(f"{source.name} is over the limit of {MAX_WHOLE_FILE >> 20} MB. Use JSON Lines.")
        items = _items(_load(source.name, "".join(pieces), 1), options)
        yield from ((f"item {number}", item) for number, item in enumerate(items, 1))


def _rows(source: Source, options: Reading) -> Iterator[table.Row]:
    for place, value in _values(source, options):
        if not isinstance(value, dict):
            raise InputError(f'{source.name}, {place} is not an object. Write {{"year": 1900, "text": "..."}}.')
        yield place, _flat(value)


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    return table.records(source.name, _rows(source, options), options, report)

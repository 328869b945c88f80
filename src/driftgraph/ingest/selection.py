"""`--where`: choosing documents by their fields."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from driftgraph.errors import InputError
from driftgraph.ingest.dates import NO_DATE, parse_date
from driftgraph.ingest.formats.table import plain_name
from driftgraph.ingest.records import Document

_EXAMPLES = 8
_NUMBER = r"-?\d+(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER}) *[-–] *({_NUMBER})|({_NUMBER})? *\.\. *({_NUMBER})?")


def range_of(wanted: str) -> tuple[float, float] | None:
    """The bounds of "1995-2000", "1995..2000", "1995.." or "..2000". A month such as "1995-03" is no range."""
    if not (found := _RANGE.fullmatch(wanted)) or not any(found.groups()):
        return None
    low, high = float(found[1] or found[3] or "-inf"), float(found[2] or found[4] or "inf")
    return (low, high) if low <= high else None


@lru_cache(1 << 16)
def is_in_range(value: str, wanted: str) -> bool:
    """Whether a field's value is a number in the wanted range, or a date wholly in those years."""
    if not (bounds := range_of(wanted)) or not any(map(str.isdigit, value)):
        return False
    if re.fullmatch(_NUMBER, value):
        return bounds[0] <= float(value) <= bounds[1]
    parsed = parse_date(value)
    date = parsed and (parsed.day_first or parsed.month_first)
    return bool(date and bounds[0] <= date.start and date.end <= bounds[1] + 1)


def conditions_of(where: Sequence[str]) -> dict[str, set[str]]:
    """The values that each field may have, in `plain_name` and case-folded."""
    conditions: dict[str, set[str]] = {}
    for condition in where:
        field, equals, value = condition.partition("=")
        if not equals:
            raise InputError(
                f"--where {condition} is not understood. Write FIELD=VALUE, as in genre=poetry or year=1995-2000."
            )
        conditions.setdefault(plain_name(field), set()).add(value.strip().casefold())
    return conditions


def _fields(document: Document) -> dict[str, str]:
    dated = {"year": str(int(document.date.start // 1)), "date": document.date.label}
    fields = {} if document.date == NO_DATE else dated
    return fields | {plain_name(name): value for name, value in document.record.metadata.items()}


def ranges_in(where: Sequence[str], documents: Iterable[Document]) -> set[tuple[str, str]]:
    """The conditions that are ranges, as field and value. "1-2" is none if some text has that very value."""
    ranges = {(name, each) for name, values in conditions_of(where).items() for each in values if range_of(each)}
    for document in documents if ranges else ():
        ranges -= {(name, value.casefold()) for name, value in _fields(document).items()}
        if not ranges:
            break
    return ranges


def _matching(
    documents: Iterable[Document], conditions: dict[str, set[str]], ranges: Collection[tuple[str, str]]
) -> Iterator[Document]:
    def meets(name: str, value: str) -> bool:
        is_within = any(is_in_range(value, each) for field, each in ranges if field == name)
        return is_within or value.casefold() in conditions[name]

    seen: dict[str, dict[str, None]] = {}
    kept = False
    for document in documents:
        fields = _fields(document)
        if all(meets(name, fields.get(name, "")) for name in conditions):
            kept = True
            yield document
        elif not kept:
            for name, value in fields.items():
                if len(seen.setdefault(name, {})) < _EXAMPLES:
                    seen[name][value[:40]] = None
    if kept:
        return
    if unknown := [name for name in conditions if name not in seen]:
        raise InputError(f"--where: the input has no field {unknown[0]!r}. Its fields are: {', '.join(seen)}.")
    values = "; ".join(f"{name} has {', '.join(seen[name])}" for name in conditions)
    raise InputError(f"No text meets --where. For example, {values}.")


def select(
    documents: Iterable[Document], where: Sequence[str], ranges: Collection[tuple[str, str]]
) -> Iterator[Document]:
    """The documents that have one of the given values in each given field. It is an error if none has."""
    return _matching(documents, conditions_of(where), ranges) if where else iter(documents)

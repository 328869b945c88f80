"""`--where`: choosing documents by their fields."""

from collections.abc import Iterable, Iterator, Sequence

from driftgraph.errors import InputError
from driftgraph.ingest.formats.table import plain_name
from driftgraph.ingest.records import Document

_EXAMPLES = 8


def conditions_of(where: Sequence[str]) -> dict[str, set[str]]:
    """The values that each field may have, in `plain_name` and case-folded."""
    conditions: dict[str, set[str]] = {}
    for condition in where:
        field, equals, value = condition.partition("=")
        if not equals:
            raise InputError(f"--where {condition} is not understood. Write FIELD=VALUE, as in --where genre=poetry.")
        conditions.setdefault(plain_name(field), set()).add(value.strip().casefold())
    return conditions


def _matching(documents: Iterable[Document], conditions: dict[str, set[str]]) -> Iterator[Document]:
    seen: dict[str, dict[str, None]] = {}
    kept = False
    for document in documents:
        fields = {"year": str(int(document.date.start // 1)), "date": document.date.label}
        fields |= {plain_name(name): value for name, value in document.record.metadata.items()}
        if all(fields.get(name, "").casefold() in values for name, values in conditions.items()):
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


def select(documents: Iterable[Document], where: Sequence[str]) -> Iterator[Document]:
    """The documents that have one of the given values in each given field. It is an error if none has."""
    return _matching(documents, conditions_of(where)) if where else iter(documents)

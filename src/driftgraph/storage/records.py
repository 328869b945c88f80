"""Dataclasses of arrays as one NPZ file each. A field may be an array, a dataclass, or anything that JSON holds."""

from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np
import orjson

from driftgraph.jsontext import to_json

Record = TypeVar("Record")


def _flatten(record: Any, prefix: str, without: tuple[str, ...]) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    for name in (each.name for each in fields(record) if each.name not in without):
        value = getattr(record, name)
        if is_dataclass(value):
            arrays |= _flatten(value, f"{prefix}{name}.", ())
        elif isinstance(value, np.ndarray):
            arrays[prefix + name] = value
        else:
            arrays[f"{prefix}{name}=json"] = np.array(to_json(value))
    return arrays


def _assemble(kind: Any, arrays: Any, prefix: str, given: dict[str, object]) -> Any:
    values = dict(given)
    for name, hint in get_type_hints(kind).items():
        if prefix + name in arrays:
            values[name] = arrays[prefix + name]
        elif f"{prefix}{name}=json" in arrays:
            values[name] = orjson.loads(str(arrays[f"{prefix}{name}=json"]))
        elif name not in given:
            inner = next(each for each in (hint, *get_args(hint)) if is_dataclass(each))
            values[name] = _assemble(inner, arrays, f"{prefix}{name}.", {})
    return kind(**values)


def save_record(record: object, file: Path, without: tuple[str, ...] = ()) -> None:
    np.savez(file, **_flatten(record, "", without))


def load_record(kind: type[Record], file: Path, **given: object) -> Record:
    """`given` are the fields that it was saved `without`."""
    with np.load(file) as arrays:
        return _assemble(kind, arrays, "", given)

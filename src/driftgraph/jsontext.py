"""Results as JSON, the same for files, the command line and HTTP."""

from pathlib import Path
from typing import Any

import orjson


def _plain(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        return value.to_dict("records")
    if str(value) == "<NA>":
        return None
    raise TypeError(f"{type(value)} has no JSON form")


def to_json(value: Any, indent: bool = False) -> str:
    """Data frames become lists of objects, and NaN becomes null."""
    return orjson.dumps(value, _plain, orjson.OPT_SERIALIZE_NUMPY | (orjson.OPT_INDENT_2 if indent else 0)).decode()


def save_json(value: Any, file: Path) -> None:
    file.write_text(to_json(value), encoding="utf-8")


def load_json(file: Path) -> Any:
    return orjson.loads(file.read_bytes())

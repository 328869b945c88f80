"""Results as JSON, the same for files, the command line and HTTP."""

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


def whole(year: float | None) -> float | None:
    """1990.0 as 1990."""
    return int(year) if year is not None and year % 1 == 0 else year

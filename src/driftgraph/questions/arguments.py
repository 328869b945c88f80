"""Arguments that many questions take, each with one meaning."""

from collections.abc import Iterable
from numbers import Integral

from driftgraph.declare import listed
from driftgraph.errors import InputError

Words = str | Iterable[str]
When = str | float  # a period's name, or a date


def row_limit(top: int | None) -> int:
    """How many rows `top` asks for. None is all of them, and 0 is none."""
    if top is None:
        return (1 << 31) - 1
    if isinstance(top, bool) or not isinstance(top, Integral) or top < 0:
        raise InputError(f"top={top!r} is no number of rows. Give 0 or more, or None for all.")
    return int(top)


def word_list(words: Words | None) -> list[str] | None:
    return None if words is None else list(map(str, listed(words)))

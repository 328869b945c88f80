"""What is sent to the process that runs a user's query, what comes back, and the limits between them."""

from dataclasses import dataclass
from typing import Any, TypedDict

from driftgraph.errors import QueryError

MAX_MEMORY = 1 << 30
MAX_ANSWER = 100 << 20


@dataclass(frozen=True)
class Address:
    """An embedded graph's `path`, or a server's `uri` with the `version` that it must hold. Never a password.

    With the `bookmarks`, a server of several machines answers from data no older than this process has seen.
    """

    study: str
    path: str | None = None
    uri: str | None = None
    version: str | None = None
    bookmarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Request:
    address: Address
    cypher: str
    parameters: dict[str, Any]
    max_rows: int
    seconds: float


class Answer(TypedDict):
    """`more` says whether rows past the limit were cut."""

    columns: list[str]
    rows: list[list[Any]]
    more: bool


def too_slow(seconds: float) -> QueryError:
    return QueryError(f"The query ran past the limit of {seconds:g} s. Narrow it, or add a LIMIT.")


def too_large() -> QueryError:
    return QueryError(f"The query needs over {MAX_MEMORY >> 20} MB of memory, the limit. Narrow it.")

"""What the routes share: asking a study, paging a list, and sending JSON, a file or an error."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Concatenate, Generic, Literal, ParamSpec, TypeVar
from urllib.parse import quote

import pandas as pd
from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.convertors import PathConvertor, register_url_convertor

from driftgraph.analytics.counts.queries import LONGEST_QUERY
from driftgraph.api import Study
from driftgraph.errors import DatabaseError, DriftgraphError, InputError, OutOfMemoryError, UnknownWordError
from driftgraph.jsontext import to_json
from driftgraph.storage.snapshot import Snapshot
from driftgraph.storage.tables import write_table

Row = TypeVar("Row")
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
MEDIA = {
    ".css": "text/css",
    ".csv": "text/csv",
    ".html": "text/html",
    ".js": "text/javascript",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zip": "application/zip",
}
MOST_DOWNLOADED_ROWS = 200_000
_NOT_IN_A_FILE_NAME = re.compile(r"""[\x00-\x20\x7f<>:"'/\\|?*%.,;]+""")


class _QueryConvertor(PathConvertor):
    """`{word:query}` in an address is all the rest of it, even with a line break."""

    regex = "(?s:.*)"


register_url_convertor("query", _QueryConvertor())


class MissingError(DriftgraphError):
    """An address names a study, an upload or a job that is not there."""


_STATUSES: dict[type, int] = {UnknownWordError: 404, MissingError: 404, DatabaseError: 503, OutOfMemoryError: 503}


class Problem(BaseModel):
    detail: str


class Page(BaseModel, Generic[Row]):
    total: int
    offset: int
    limit: int
    items: list[Row]
    notes: list[str]


def _problem(request: Request, error: Exception) -> Response:
    status, detail = _STATUSES.get(type(error), 400), str(error)
    if isinstance(error, RequestValidationError):
        status, detail = 422, " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors())
    for path, shown in getattr(request.app.state, "hidden_paths", {}).items():
        detail = detail.replace(path, shown)
    return Response(json.dumps({"detail": detail}), status, media_type="application/json")


def answer_errors(app: FastAPI) -> None:
    for kind in (DriftgraphError, RequestValidationError):
        app.add_exception_handler(kind, _problem)


def router() -> APIRouter:
    return APIRouter(prefix="/api", responses={status: {"model": Problem} for status in (400, 401, 404, 422, 503)})


def files_too(*suffixes: str) -> dict[int | str, dict[str, Any]]:
    """For OpenAPI: a route that can also answer with such files."""
    return {200: {"content": {MEDIA[suffix]: {} for suffix in suffixes}}}


TABLE_FILES = files_too(".csv", ".xlsx")
TableFormat = Literal["json", "csv", "xlsx"]


def as_json(value: Any) -> Response:
    return Response(to_json(value), media_type="application/json")


def as_file(content: bytes | str, named_for: Sequence[object], suffix: str) -> Response:
    """A download, named for what it shows, as in `speeches-trajectory-union.pdf`."""
    stem = _NOT_IN_A_FILE_NAME.sub("_", "-".join(str(part) for part in named_for if part))[:80]
    disposition = f"attachment; filename*=UTF-8''{quote(stem + suffix, safe='')}"
    return Response(content, media_type=MEDIA[suffix], headers={"Content-Disposition": disposition})


def as_table_file(table: pd.DataFrame, named_for: Sequence[object], kind: str) -> Response:
    with TemporaryDirectory() as folder:
        write_table(table, file := Path(folder, f"table.{kind}"))
        return as_file(file.read_bytes(), named_for, file.suffix)


class Asked:
    """The study that a request is about. It notes which version answered, for the answer's header."""

    def __init__(self, request: Request) -> None:
        self._state = request.state
        self.study: Study = request.app.state.study_of(request)
        self.name = self.study.folder.path.resolve().name

    def ask(
        self,
        question: Callable[Concatenate[Snapshot, Arguments], Result],
        /,
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        def noted(snapshot: Snapshot) -> Result:
            self._state.version = snapshot.manifest.version
            return question(snapshot, *arguments, **named)

        return self.study.ask(noted)


Source = Annotated[Asked, Depends()]


class Window:
    """The part of a list that is wanted: a page as JSON, or all of it as a file."""

    def __init__(
        self,
        request: Request,
        source: Source,
        offset: Annotated[int, Query(ge=0, le=1 << 31)] = 0,
        limit: Annotated[int, Query(ge=1, le=1000)] = 50,
        kind: Annotated[TableFormat, Query(alias="format")] = "json",
    ) -> None:
        self.offset, self.limit, self.kind, self.is_file = offset, limit, kind, kind != "json"
        about = [request.query_params.get(name) for name in ("word", "query", "field", "value", "period", "kind")]
        self._named_for = [source.name, request.scope["path"].rpartition("/")[2], *about]

    def page(self, rows: Any, show: Callable[[Any], pd.DataFrame] = lambda rows: rows) -> dict[str, Any]:
        items = show(rows[self.offset : self.offset + self.limit])
        notes = [note for note in items.attrs.get("notes", ()) if note]
        return {"total": len(rows), "offset": self.offset, "limit": self.limit, "items": items, "notes": notes}

    def answer(self, rows: Any, show: Callable[[Any], pd.DataFrame] = lambda rows: rows) -> Response:
        """`show` makes the table of some of the rows, so that only those are worked on."""
        if not self.is_file:
            return as_json(self.page(rows, show))
        if len(rows) > MOST_DOWNLOADED_ROWS:
            raise InputError(
                f"That is {len(rows):,} rows, and a download holds {MOST_DOWNLOADED_ROWS:,}. "
                "Narrow it, for instance to one period."
            )
        return as_table_file(show(rows), self._named_for, self.kind)


Paging = Annotated[Window, Depends()]
Text = Annotated[str, Query(max_length=LONGEST_QUERY)]
Choice = Annotated[str | None, Query(max_length=LONGEST_QUERY)]
Several = Annotated[list[str] | None, Query(max_length=1000)]

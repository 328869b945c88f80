"""Figures, the report and exports, as files."""

import io
import zipfile
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Annotated, Any, Literal

import pandas as pd
from fastapi import Query, Response
from pydantic import BaseModel, Field

from driftgraph.declare import listed
from driftgraph.present.export import export as export_to
from driftgraph.present.figures.catalog import CHARTS, chart
from driftgraph.present.report import report as report_of
from driftgraph.storage.snapshot import Snapshot
from driftgraph.web.answers import (
    MEDIA,
    TABLE_FILES,
    Several,
    Source,
    Text,
    as_file,
    as_json,
    as_table_file,
    files_too,
    router,
)
from driftgraph.web.signatures import taking_arguments_of

_ONE_HEAVY_FILE = Lock()
api = router()


class Drawing(BaseModel):
    title: str
    caption: str
    svg: str


class Rows(BaseModel):
    name: list[str] = Field(max_length=5, description="What the file is named for.")
    rows: list[dict[str, str | bool | int | float | None]]


def _add_figure(name: str) -> None:
    def route(
        study: Source,
        width: Annotated[int | None, Query(ge=280, le=1600, description="Of the `svg` on a page, in pixels.")] = None,
        as_: Annotated[Literal["json", "svg", "pdf", "png"], Query(alias="format")] = "json",
        **choices: Any,
    ) -> Response:
        """A figure as a file, or as its `title`, `caption` and an `svg` whose parts link to sentences."""

        def draw(snapshot: Snapshot) -> bytes | dict[str, str]:
            made = chart(snapshot, name, **choices)
            if as_ != "json":
                return made.render(as_)
            return {"title": made.title, "caption": made.caption, "svg": made.render("svg", True, width).decode()}

        key = ("figure", name, repr(choices), width, as_)
        drawn = study.ask(lambda snapshot: snapshot.remembered(key, lambda: draw(snapshot)))
        if not isinstance(drawn, bytes):
            return as_json(drawn)
        return as_file(drawn, [study.name, name, *chain(*map(listed, choices.values()))], f".{as_}")

    add = api.get(f"/figures/{name}", name=name, response_model=Drawing, responses=files_too(".svg", ".pdf", ".png"))
    add(taking_arguments_of(CHARTS[name], route))


for _name in CHARTS:
    _add_figure(_name)


@api.get("/figures/{name}", include_in_schema=False)
def unknown_figure(source: Source, name: str) -> None:
    source.ask(chart, name)  # its error lists the figures


@api.get("/report", response_class=Response, responses=files_too(".html"))
def report(source: Source, words: Annotated[list[str] | None, Query(max_length=50)] = None) -> Response:
    """One HTML file with the stories of `words`, or of the 10 most changed."""
    with _ONE_HEAVY_FILE:
        return as_file(source.ask(report_of, words, 10), [source.name, "report", *(words or [])], ".html")


@api.get("/export", response_class=Response, responses=files_too(".zip", ".xlsx"))
def export(source: Source, kind: Text = "xlsx", words: Several = None) -> Response:
    """What the command `export` writes: one workbook, or else a zip archive."""
    with _ONE_HEAVY_FILE, TemporaryDirectory() as folder:
        files = source.ask(export_to, Path(folder), kind, words)
        if len(files) == 1 and files[0].suffix in MEDIA:
            return as_file(files[0].read_bytes(), [source.name], files[0].suffix)
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for file in files:
                archive.write(file, file.relative_to(folder))
    return as_file(packed.getvalue(), [source.name, kind], ".zip")


@api.post("/table", response_class=Response, responses=TABLE_FILES)
def table(source: Source, shown: Rows, kind: Annotated[Literal["csv", "xlsx"], Query(alias="format")]) -> Response:
    """The rows that are sent, as a file. It is for the small tables inside other answers."""
    return as_table_file(pd.DataFrame(shown.rows), [source.name, *shown.name], kind)

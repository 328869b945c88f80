"""Every result as JSON. docs/service.md lists the routes."""

import json
from collections.abc import Callable
from threading import BoundedSemaphore
from typing import Annotated, Any, Literal

import pandas as pd
from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from driftgraph.figures.chart import FORMATS
from driftgraph.graphmodel.store import shipped_queries
from driftgraph.ingest.spelling import lower_case
from driftgraph.study import phrases, story
from driftgraph.study.api import Study
from driftgraph.study.results import to_json
from driftgraph.web.served import Served

_QUERIES_AT_ONCE = BoundedSemaphore(2)
_MEDIA = dict(zip(FORMATS, ("image/svg+xml", "application/pdf", "image/png"), strict=True))


class Problem(BaseModel):
    detail: str


class Page(BaseModel):
    total: int
    offset: int
    limit: int
    items: list[dict[str, Any]]


class Cypher(BaseModel):
    query: str = Field(max_length=20_000, examples=["MATCH (w:Word {study: $study}) RETURN count(w)"])
    parameters: dict[str, Any] = {}
    max_rows: int = Field(1000, ge=1, le=100_000)
    seconds: float = Field(10, ge=0.1, le=30)


class Window:
    def __init__(
        self, offset: Annotated[int, Query(ge=0, le=1 << 31)] = 0, limit: Annotated[int, Query(ge=1, le=1000)] = 50
    ) -> None:
        self.offset, self.limit = offset, limit

    def of(self, rows: Any, show: Callable[[Any], pd.DataFrame] = lambda rows: rows) -> dict[str, Any]:
        items = show(rows[self.offset : self.offset + self.limit])
        return {"total": len(rows), "offset": self.offset, "limit": self.limit, "items": items}


async def _served(request: Request) -> Served:
    return request.app.state.served


def _json(value: Any) -> Response:
    return Response(to_json(value), media_type="application/json")


Source = Annotated[Served, Depends(_served)]
Paging = Annotated[Window, Depends()]
Text = Annotated[str, Query(max_length=300)]
Choice = Annotated[str | None, Query(max_length=300)]
Weight = Literal["raw", "corrected"] | None
api = APIRouter(prefix="/api", responses={status: {"model": Problem} for status in (400, 401, 404, 422, 503)})


@api.get("/info", response_model=dict[str, Any])
def info(served: Source) -> Response:
    """Sizes, periods and warnings, with the findings in sentences and what each figure means."""

    def answer(study: Study) -> dict[str, Any]:
        found = study.info()
        findings = phrases.findings(study) if found["analyzed"] else []
        return found | {"findings": findings, "glossary": phrases.glossary(found["corrected"])}

    return _json(served.read(answer))


@api.get("/changes", response_model=Page)
def changes(
    served: Source,
    window: Paging,
    sort: Literal["score", "word", "q", "verdict", "changed_at", "count"] = "score",
    descending: bool = True,
    search: Text = "",
    verdict: Choice = None,
    names: bool = True,
    words: Annotated[list[str] | None, Query(max_length=1000)] = None,
    between: Annotated[list[str] | None, Query(min_length=2, max_length=2)] = None,
) -> Response:
    """Words by how much they changed. `trajectory` is each period's place between the old use and the new."""

    def answer(study: Study) -> dict[str, Any]:
        def shown(rows: pd.DataFrame) -> pd.DataFrame:
            return rows.assign(
                trajectory=[None if between else story.positions(study.snapshot, w) for w in rows["word"]]
            )

        table = study.changes(None, between, words, names, verdict)
        table = table[table["word"].str.contains(lower_case(search), regex=False)]
        return window.of(table.sort_values(sort, ascending=not descending, kind="stable"), shown)

    return _json(served.read(answer))


@api.get("/turnover", response_model=Page)
def turnover(served: Source, window: Paging) -> Response:
    """New and vanished words."""
    return _json(window.of(served.read(lambda study: study.turnover(None))))


@api.get("/weak-links", response_model=Page)
def weak_links(served: Source, window: Paging, weight: Weight = None) -> Response:
    """Core words by the ratio of their strongest TISS link to their weakest."""
    return _json(window.of(served.remembered(("weak-links", weight), lambda study: study.weak_links(None, weight))))


@api.get("/decay", response_model=dict[str, Any])
def decay(served: Source, weight: Weight = None) -> Response:
    """How self-similarity falls with time, and its control."""
    return _json(served.read(lambda study: study.decay(weight)))


@api.get("/dynamics", response_model=dict[str, Any])
def dynamics(
    served: Source,
    window: Paging,
    neighbors: Annotated[int | None, Query(ge=1, le=30)] = None,
    order: Annotated[int | None, Query(ge=1, le=3)] = None,
) -> Response:
    """The VAR model's fit, and a page of its `negative` relationships."""
    found = served.remembered(("dynamics", neighbors, order), lambda study: study.dynamics(neighbors, order, None))
    return _json(found | {"negative": window.of(found["negative"])})


@api.get("/forecast", response_model=dict[str, Any])
def forecast(served: Source, word: Choice = None, method: Choice = None) -> Response:
    """How well each method foresaw the last periods, and a word's neighbors in the next."""
    return _json(served.read(lambda study: study.forecast(word, method)))


@api.get("/words/{word:path}", response_model=dict[str, Any])
def word(served: Source, word: str, examples: Annotated[int, Query(ge=0, le=50)] = 3) -> Response:
    """One word's story, with its verdict as a `summary`."""
    told = served.read(lambda study: study.word(word, examples))
    senses = [sense | {"summary": phrases.sense_sentence(sense)} for sense in told["senses"]]
    return _json(told | {"summary": phrases.verdict_sentence(told), "senses": senses})


@api.get("/concordance", response_model=Page)
def concordance(
    served: Source, window: Paging, word: Text, period: Choice = None, near: Choice = None, sense: Choice = None
) -> Response:
    """Dated sentences with a word, in order of date."""

    def answer(study: Study) -> dict[str, Any]:
        return window.of(
            study.places(word, period, near, sense), lambda places: story.sentences(study.snapshot, places)
        )

    return _json(served.read(answer))


@api.get("/counterpart", response_model=Page)
def counterpart(served: Source, window: Paging, word: Text, source: Text, target: Text) -> Response:
    """What the word of period `source` was called in period `target`."""
    return _json(window.of(served.read(lambda study: study.counterpart(word, source, target, None))))


@api.get("/similarity", response_model=Page)
def similarity(served: Source, window: Paging, word: Text, other: Text) -> Response:
    """How alike two words are in each period."""
    return _json(window.of(served.read(lambda study: study.similarity(word, other))))


@api.get("/senses", response_model=Page)
def senses(served: Source, window: Paging, word: Choice = None) -> Response:
    """Each sense's share in each period."""
    return _json(window.of(served.read(lambda study: study.senses.shares(word))))


@api.get(
    "/figures/{name}", response_model=dict[str, str], responses={200: {"content": {m: {} for m in _MEDIA.values()}}}
)
def figure(
    served: Source,
    name: str,
    word: Choice = None,
    other: Choice = None,
    period: Choice = None,
    weight: Weight = None,
    kind: Annotated[Literal["json", "svg", "pdf", "png"], Query(alias="format")] = "json",
) -> Response:
    """A figure as a file, or as its `title`, `caption` and an `svg` whose parts link to sentences."""

    def answer(study: Study) -> str | bytes:
        chart = study.figure(name, word, other, period, weight)
        if kind != "json":
            return chart.render(kind)
        return to_json(
            {"title": chart.title, "caption": chart.caption, "svg": chart.render("svg", linked=True).decode()}
        )

    drawn = served.remembered((name, word, other, period, weight, kind), answer)
    return Response(drawn, media_type=_MEDIA.get(kind, "application/json"))


@api.get("/queries")
def queries() -> dict[str, str]:
    """The shipped Cypher queries by name."""
    return shipped_queries()


@api.post("/cypher", response_model=dict[str, Any])
def cypher(served: Source, asked: Cypher) -> Response:
    """Run a read-only query. The answer has `columns`, `rows`, and `more` if rows were cut."""
    with _QUERIES_AT_ONCE:
        table = served.read(lambda study: study.cypher(asked.query, asked.parameters, asked.max_rows, asked.seconds))
    answer = {"columns": list(table), "rows": table.astype(object).to_numpy().tolist(), "more": table.attrs["more"]}
    return Response(json.dumps(answer), media_type="application/json")  # it may hold integers past 64 bits

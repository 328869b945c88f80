"""Every result as JSON. docs/service.md lists the routes."""

import json
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from threading import BoundedSemaphore
from typing import Annotated, Any, Generic, Literal, TypeVar, get_type_hints

import pandas as pd
from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from driftgraph.analytics.var_summary import VarSummary
from driftgraph.api import Study
from driftgraph.graphmodel.store import shipped_queries
from driftgraph.ingest.spelling import lower_case
from driftgraph.jsontext import to_json
from driftgraph.present import phrases
from driftgraph.present.figures.catalog import chart
from driftgraph.present.figures.chart import FORMATS
from driftgraph.present.sense_phrases import sense_sentence
from driftgraph.results.arguments import When
from driftgraph.results.catalog import TABLES, Table
from driftgraph.results.changes import Change
from driftgraph.results.changes import changes as changes_of
from driftgraph.results.concordance import places_of
from driftgraph.results.decay import Decay
from driftgraph.results.dynamics import Negative
from driftgraph.results.forecast import Forecast
from driftgraph.results.info import Info
from driftgraph.results.info import info as info_of
from driftgraph.results.sentences import Sentence, sentences
from driftgraph.results.word import Story, positions
from driftgraph.storage.snapshot import Snapshot

Row = TypeVar("Row")
_QUERIES_AT_ONCE = BoundedSemaphore(2)
_ONE_HEAVY_ANSWER = BoundedSemaphore(1)
_MEDIA = dict(zip(FORMATS, ("image/svg+xml", "application/pdf", "image/png"), strict=True))


class Problem(BaseModel):
    detail: str


class Page(BaseModel, Generic[Row]):
    total: int
    offset: int
    limit: int
    items: list[Row]


class Overview(Info):
    findings: list[str]
    glossary: dict[str, str]


class RankedChange(Change):
    trajectory: list[float | None] | None


class PagedDynamics(VarSummary):
    negative: Page[Negative]


class SummarizedStory(Story):
    summary: str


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


async def _study(request: Request) -> Study:
    return request.app.state.study


def _json(value: Any) -> Response:
    return Response(to_json(value), media_type="application/json")


Source = Annotated[Study, Depends(_study)]
Paging = Annotated[Window, Depends()]
Text = Annotated[str, Query(max_length=300)]
Choice = Annotated[str | None, Query(max_length=300)]
Weight = Literal["raw", "corrected"] | None
api = APIRouter(prefix="/api", responses={status: {"model": Problem} for status in (400, 401, 404, 422, 503)})


# The types of a question's arguments that HTTP spells in another way.
_IN_A_QUERY: dict[object, object] = {str: Text, When: Text, str | None: Choice, When | None: Choice}


def _add_table(table: Table) -> None:
    """A route whose parameters are those of the table's question."""

    def route(study: Study, window: Window, **arguments: object) -> Response:
        return _json(window.of(study.ask(table.all_rows, **arguments)))

    hints, own = get_type_hints(table.answer), list(signature(table.answer).parameters.values())[1:]
    kinds = {"study": Source, "window": Paging}
    parameters = [Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind) for name, kind in kinds.items()]
    for each in (each for each in own if each.name != "top"):
        kind = _IN_A_QUERY.get(hints[each.name], hints[each.name])
        parameters.append(each.replace(kind=Parameter.KEYWORD_ONLY, annotation=kind))
    route.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    model = Page[table.row]  # type: ignore[name-defined]
    api.get(f"/{table.route}", response_model=model, name=table.answer.__name__, description=table.row.__doc__)(route)


for _table in TABLES:
    if _table.route:
        _add_table(_table)


@api.get("/info", response_model=Overview)
def info(study: Source) -> Response:
    """Sizes, periods and warnings, with the findings in sentences and what each figure means."""

    def answer(snapshot: Snapshot) -> Overview:
        found = info_of(snapshot)
        findings = phrases.findings(snapshot) if found["analyzed"] else []
        return {**found, "findings": findings, "glossary": phrases.glossary(found["corrected"])}

    return _json(study.ask(answer))


@api.get("/changes", response_model=Page[RankedChange])
def changes(
    study: Source,
    window: Paging,
    sort: Literal["score", "word", "q", "verdict", "changed_at", "count"] = "score",
    descending: bool = True,
    search: Text = "",
    verdict: Choice = None,
    kind: Choice = None,
    names: bool = True,
    words: Annotated[list[str] | None, Query(max_length=1000)] = None,
    between: Annotated[list[str] | None, Query(min_length=2, max_length=2)] = None,
) -> Response:
    """Words by how much they changed. `trajectory` is each period's place between the old use and the new."""

    def answer(snapshot: Snapshot) -> dict[str, Any]:
        def shown(rows: pd.DataFrame) -> pd.DataFrame:
            return rows.assign(trajectory=[None if between else positions(snapshot, word) for word in rows["word"]])

        table = changes_of(snapshot, None, between, words, names, verdict, kind)
        table = table[table["word"].str.contains(lower_case(search), regex=False)]
        return window.of(table.sort_values(sort, ascending=not descending, kind="stable"), shown)

    return _json(study.ask(answer))


@api.get("/decay", response_model=Decay)
def decay(study: Source, weight: Weight = None) -> Response:
    """How self-similarity falls with time, and its control."""
    return _json(study.decay(weight))


@api.get("/dynamics", response_model=PagedDynamics)
def dynamics(
    study: Source,
    window: Paging,
    neighbors: Annotated[int | None, Query(ge=1, le=30)] = None,
    order: Annotated[int | None, Query(ge=1, le=3)] = None,
) -> Response:
    """The VAR model's fit, and a page of its `negative` relationships."""
    with _ONE_HEAVY_ANSWER:
        found = study.dynamics(neighbors, order, None)
    return _json({**found, "negative": window.of(found["negative"])})


@api.get("/forecast", response_model=Forecast)
def forecast(study: Source, word: Choice = None, method: Choice = None) -> Response:
    """How well each method foresaw the last periods, and a word's neighbors in the next."""
    return _json(study.forecast(word, method))


@api.get("/words/{word:path}", response_model=SummarizedStory)
def word(study: Source, word: str, examples: Annotated[int, Query(ge=0, le=50)] = 3) -> Response:
    """One word's story, with its verdict as a `summary`."""
    told = study.word(word, examples)
    senses = [{**sense, "summary": sense_sentence(sense)} for sense in told["senses"]]
    return _json({**told, "summary": phrases.verdict_sentence(told), "senses": senses})


@api.get("/concordance", response_model=Page[Sentence])
def concordance(
    study: Source, window: Paging, word: Text, period: Choice = None, near: Choice = None, sense: Choice = None
) -> Response:
    """Dated sentences with a word, in order of date."""

    def answer(snapshot: Snapshot) -> dict[str, Any]:
        return window.of(places_of(snapshot, word, period, near, sense), lambda places: sentences(snapshot, places))

    return _json(study.ask(answer))


@api.get(
    "/figures/{name}", response_model=dict[str, str], responses={200: {"content": {m: {} for m in _MEDIA.values()}}}
)
def figure(
    study: Source,
    name: str,
    word: Choice = None,
    other: Choice = None,
    period: Choice = None,
    weight: Weight = None,
    kind: Annotated[Literal["json", "svg", "pdf", "png"], Query(alias="format")] = "json",
) -> Response:
    """A figure as a file, or as its `title`, `caption` and an `svg` whose parts link to sentences."""

    def draw(snapshot: Snapshot) -> str | bytes:
        made = chart(snapshot, name, word=word, other=other, period=period, weight=weight)
        if kind != "json":
            return made.render(kind)
        return to_json({"title": made.title, "caption": made.caption, "svg": made.render("svg", linked=True).decode()})

    key = ("figure", name, word, other, period, weight, kind)
    drawn = study.ask(lambda snapshot: snapshot.remembered(key, lambda: draw(snapshot)))
    return Response(drawn, media_type=_MEDIA.get(kind, "application/json"))


@api.get("/queries")
def queries() -> dict[str, str]:
    """The shipped Cypher queries by name."""
    return shipped_queries()


@api.post("/cypher", response_model=dict[str, Any])
def cypher(study: Source, asked: Cypher) -> Response:
    """Run a read-only query. The answer has `columns`, `rows`, and `more` if rows were cut."""
    with _QUERIES_AT_ONCE:
        table = study.cypher(asked.query, asked.parameters, asked.max_rows, asked.seconds)
    answer = {"columns": list(table), "rows": table.astype(object).to_numpy().tolist(), "more": table.attrs["more"]}
    return Response(json.dumps(answer), media_type="application/json")  # it may hold integers past 64 bits

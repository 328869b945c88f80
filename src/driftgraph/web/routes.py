"""A study's results as JSON. docs/service.md lists the routes."""

import json
from collections.abc import Callable
from importlib.metadata import version
from threading import BoundedSemaphore
from typing import Annotated, Any, Literal, get_type_hints

import pandas as pd
from fastapi import Query, Response
from pydantic import BaseModel, Field

from driftgraph.analytics.graphs.var_summary import VarSummary
from driftgraph.columns import About, columns_of, records, sentences_of
from driftgraph.graphmodel.shipped import shipped_queries
from driftgraph.present import phrases
from driftgraph.present.methods import methods as methods_of
from driftgraph.present.sense_phrases import sense_sentence, senses_sentence
from driftgraph.questions.catalog import TABLES, Table
from driftgraph.questions.change.changes import Change
from driftgraph.questions.change.changes import changes as changes_of
from driftgraph.questions.change.course import is_stored, positions
from driftgraph.questions.change.word import Story, story
from driftgraph.questions.graphs.decay import decay
from driftgraph.questions.graphs.dynamics import Negative
from driftgraph.questions.graphs.dynamics import dynamics as dynamics_of
from driftgraph.questions.graphs.forecast import forecast
from driftgraph.questions.groups.gap import gap
from driftgraph.questions.study.cypher import cypher as cypher_of
from driftgraph.questions.study.info import Info
from driftgraph.questions.study.info import info as info_of
from driftgraph.questions.study.lookup import fitting
from driftgraph.storage.snapshot import Snapshot
from driftgraph.web.answers import (
    TABLE_FILES,
    Choice,
    Page,
    Paging,
    Several,
    Source,
    TableFormat,
    Text,
    as_json,
    as_table_file,
    router,
)
from driftgraph.web.signatures import taking_arguments_of

_QUERIES_AT_ONCE = BoundedSemaphore(2)
_ONE_HEAVY_ANSWER = BoundedSemaphore(1)
api = router()


class Overview(Info):
    name: str
    findings: list[str]
    glossary: dict[str, str]


class RankedChange(Change):
    trajectory: list[float | None] | None
    since: str
    verdict_text: str | None


class RankedChanges(Page[RankedChange]):
    kinds: dict[str, int] = Field(description="How many words of each kind fit the other choices.")


class PagedDynamics(VarSummary):
    negative: Page[Negative]


class SummarizedStory(Story):
    is_stored: Annotated[bool, About("Whether it is one of the study's words, and was not measured just now.")]
    summary: str
    verdict_text: str | None
    about_senses: Annotated[dict[str, str], About("A sentence on the senses of each kind.")]


class Cypher(BaseModel):
    query: str = Field(max_length=20_000, examples=["MATCH (w:Word {study: $study}) RETURN count(w)"])
    parameters: dict[str, Any] = {}
    max_rows: int = Field(1000, ge=1, le=100_000)
    seconds: float = Field(10, ge=0.1, le=30)


def _add_table(table: Table) -> None:
    """A route whose parameters are those of the table's question."""

    def route(study: Source, paging: Paging, **arguments: object) -> Response:
        return paging.answer(study.ask(table.all_rows, **arguments))

    model = Page[table.row]  # type: ignore[name-defined]
    add = api.get(
        f"/{table.route}",
        response_model=model,
        responses=TABLE_FILES,
        description=table.row.__doc__,
        name=table.answer.__name__,
    )
    add(taking_arguments_of(table.answer, route, without=["top"]))


for _table in TABLES:
    if _table.route:
        _add_table(_table)


def _add_answer(question: Callable[..., object], description: str) -> None:
    """The same for an answer that is no table."""

    def route(source: Source, **arguments: object) -> Response:
        return as_json(source.ask(question, **arguments))

    name, model = question.__name__, get_type_hints(question)["return"]
    api.get(f"/{name}", response_model=model, description=description, name=name)(taking_arguments_of(question, route))


_add_answer(decay, "How self-similarity falls with time, and its control.")
_add_answer(forecast, "How well each method foresaw the last periods, and a word's neighbors in the next.")
_add_answer(gap, "How far apart two groups are in each period: in their common vocabulary, or in one `word`.")


@api.get("/info", response_model=Overview)
def info(source: Source) -> Response:
    """Sizes, periods and warnings, with the findings in sentences and what each figure means."""

    def answer(snapshot: Snapshot) -> Overview:
        found = info_of(snapshot)
        findings = snapshot.remembered("findings", lambda: phrases.findings(snapshot)) if found["analyzed"] else []
        return {**found, "name": source.name, "findings": findings, "glossary": phrases.glossary(found["corrected"])}

    return as_json(source.ask(answer))


@api.get("/glossary")
def glossary() -> dict[str, dict[str, str]]:
    """What each column of each table means, by the table's route or file."""
    named = {table.route or table.file: table.row for table in TABLES}
    return {name: sentences_of(row) for name, row in named.items() if name}


@api.get("/methods")
def methods(source: Source) -> dict[str, str]:
    """A paragraph for a paper."""
    return {"methods": source.ask(methods_of, version("driftgraph"))}


@api.get("/changes", response_model=RankedChanges, responses=TABLE_FILES)
def changes(
    source: Source,
    window: Paging,
    sort: Literal[*(column.name for column in columns_of(Change))] = "score",  # type: ignore[valid-type]
    descending: bool = True,
    search: Text = "",
    verdict: Choice = None,
    kind: Choice = None,
    names: bool = True,
    words: Several = None,
    where: Several = None,
    between: Annotated[list[str] | None, Query(min_length=2, max_length=2)] = None,
) -> Response:
    """Words by how much they changed. `trajectory` is each period's place between the old use and the new."""

    def answer(snapshot: Snapshot) -> Response:
        def shown(rows: pd.DataFrame) -> pd.DataFrame:
            trajectories = [None if between or where else positions(snapshot, word) for word in rows["word"]]
            told = {say.__name__: list(map(say, records(rows))) for say in (phrases.since, phrases.verdict_text)}
            return rows.assign(trajectory=trajectories, **told)

        def chosen(kind: str | None) -> pd.DataFrame:
            table = changes_of(snapshot, None, between, words, names, verdict, kind, where)
            if (sort, descending) != ("score", True):  # the ranking's own order
                table = table.sort_values(sort, ascending=not descending, kind="stable")
            return fitting(snapshot, table, search)

        every_kind = chosen(None)
        table = chosen(kind) if kind else every_kind
        if window.is_file:
            return window.answer(table)
        return as_json({**window.page(table, shown), "kinds": every_kind["kind"].value_counts().to_dict()})

    return source.ask(answer)


@api.get("/dynamics", response_model=PagedDynamics, responses=TABLE_FILES)
def dynamics(
    source: Source,
    window: Paging,
    neighbors: Annotated[int | None, Query(ge=1, le=30)] = None,
    order: Annotated[int | None, Query(ge=1, le=3)] = None,
) -> Response:
    """The VAR model's fit, and a page of its `negative` relationships."""
    with _ONE_HEAVY_ANSWER:
        found = source.ask(dynamics_of, neighbors, order, None)
    if window.is_file:
        return window.answer(found["negative"])
    return as_json({**found, "negative": window.page(found["negative"])})


@api.get("/words/{word:query}", response_model=SummarizedStory)
def word(
    source: Source, word: str, examples: Annotated[int, Query(ge=0, le=50)] = 3, where: Several = None
) -> Response:
    """The story of a word, phrase or pattern, with its verdict as a `summary`."""
    told, stored = source.ask(
        lambda snapshot: (story(snapshot, word, examples, where), is_stored(snapshot, word, where))
    )
    senses = [{**sense, "summary": sense_sentence(sense)} for sense in told["senses"]]
    kinds = {sense["kind"]: [each for each in senses if each["kind"] == sense["kind"]] for sense in senses}
    about_senses = {kind: senses_sentence(own) for kind, own in kinds.items()}
    sentences = {"summary": phrases.verdict_sentence(told), "senses": senses, "about_senses": about_senses}
    return as_json({**told, **sentences, "verdict_text": phrases.verdict_text(told), "is_stored": stored})


@api.get("/queries")
def queries() -> dict[str, str]:
    """The shipped Cypher queries by name."""
    return shipped_queries()


@api.post("/cypher", response_model=dict[str, Any], responses=TABLE_FILES)
def cypher(source: Source, asked: Cypher, kind: Annotated[TableFormat, Query(alias="format")] = "json") -> Response:
    """Run a read-only query. The answer has `columns`, `rows`, and `more` if rows were cut."""
    with _QUERIES_AT_ONCE:
        table = source.ask(cypher_of, asked.query, asked.parameters, asked.max_rows, asked.seconds)
    if kind != "json":
        cut = f"first_{len(table)}_rows" if table.attrs["more"] else None
        return as_table_file(table, [source.name, "cypher", cut], kind)
    answer = {"columns": list(table), "rows": table.astype(object).to_numpy().tolist(), "more": table.attrs["more"]}
    return Response(json.dumps(answer), media_type="application/json")  # it may hold integers past 64 bits

"""The routes that change one study. Only the app has them."""

from fastapi import Response
from pydantic import BaseModel, Field

from driftgraph.questions.queries import match
from driftgraph.storage.snapshot import Snapshot
from driftgraph.web.answers import Source, router
from driftgraph.web.workbench import orders
from driftgraph.web.workbench.routes import job_answer
from driftgraph.web.workbench.state import AtWorkbench

api = router()


class OfWord(BaseModel):
    word: str = Field(max_length=300)


class GivenKind(OfWord):
    kind: str | None = Field(max_length=30, description="Null gives the word back the kind that was found.")


class Exclusion(BaseModel):
    query: str = Field(max_length=300)
    undo: bool = False


@api.post("/kinds", response_model=None)
def overrule(workbench: AtWorkbench, source: Source, asked: GivenKind) -> Response:
    return job_answer(workbench.jobs.submit(source.study.folder.path, orders.Overrule(asked.word, asked.kind)))


@api.post("/exclusions", response_model=None)
def exclude(workbench: AtWorkbench, source: Source, asked: Exclusion) -> Response:
    if not asked.undo:
        source.ask(match, asked.query)  # a slip is told at once
    return job_answer(workbench.jobs.submit(source.study.folder.path, orders.Exclude(asked.query, asked.undo)))


@api.post("/analyze", response_model=None)
def analyze(workbench: AtWorkbench, source: Source) -> Response:
    return job_answer(workbench.jobs.submit(source.study.folder.path, orders.Analyze()))


@api.post("/undo", response_model=None)
def undo(workbench: AtWorkbench, source: Source) -> Response:
    """Return to the version before the last change, which `info` names."""
    return job_answer(workbench.jobs.submit(source.study.folder.path, orders.Undo()))


@api.post("/senses/induce", response_model=None)
def induce(workbench: AtWorkbench, source: Source, asked: OfWord) -> Response:
    word = source.ask(Snapshot.text, asked.word)
    return job_answer(workbench.jobs.submit(source.study.folder.path, orders.Induce(word)))


@api.post("/senses/tag", response_model=None)
def tag(workbench: AtWorkbench, source: Source, asked: OfWord) -> Response:
    """Tag every use of the word from its labels, and write the senses to the study."""
    word = source.ask(Snapshot.text, asked.word)
    return job_answer(workbench.jobs.submit(source.study.folder.path, orders.Tag(word)))

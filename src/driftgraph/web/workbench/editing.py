"""The routes that change one study. Only the app has them."""

from fastapi import Response
from pydantic import BaseModel, Field

from driftgraph.analytics.counts.queries import LONGEST_QUERY
from driftgraph.questions.queries import match
from driftgraph.storage.snapshot import Snapshot
from driftgraph.web.answers import Source, router
from driftgraph.web.workbench.orders import Edit
from driftgraph.web.workbench.routes import job_answer
from driftgraph.web.workbench.state import AtWorkbench

api = router()


class OfWord(BaseModel):
    word: str = Field(max_length=300)


class GivenKind(OfWord):
    kind: str | None = Field(max_length=30, description="Null gives the word back the kind that was found.")


class Exclusion(BaseModel):
    query: str = Field(max_length=LONGEST_QUERY)
    undo: bool = False


def _start(workbench: AtWorkbench, source: Source, edit: Edit) -> Response:
    return job_answer(workbench.jobs.submit(source.study.folder.path, edit))


@api.post("/kinds", response_model=None)
def overrule(workbench: AtWorkbench, source: Source, asked: GivenKind) -> Response:
    title = f"Classing “{asked.word}” as {asked.kind or 'it was found'}"
    return _start(workbench, source, Edit(title, "corrections.overrule", ({asked.word: asked.kind},)))


@api.post("/exclusions", response_model=None)
def exclude(workbench: AtWorkbench, source: Source, asked: Exclusion) -> Response:
    if not asked.undo:
        source.ask(match, asked.query)  # a slip is told at once
    title = f"Taking “{asked.query}” in again" if asked.undo else f"Excluding “{asked.query}”"
    return _start(workbench, source, Edit(title, "corrections.exclude", (asked.query,), {"undo": asked.undo}))


@api.post("/analyze", response_model=None)
def analyze(workbench: AtWorkbench, source: Source) -> Response:
    return _start(workbench, source, Edit("Analyzing the study", "analyze"))


@api.post("/undo", response_model=None)
def undo(workbench: AtWorkbench, source: Source) -> Response:
    """Return to the version before the last change, which `info` names."""
    return _start(workbench, source, Edit("Undoing the last change", "undo"))


@api.post("/senses/induce", response_model=None)
def induce(workbench: AtWorkbench, source: Source, asked: OfWord) -> Response:
    word = source.ask(Snapshot.text, asked.word)
    return _start(workbench, source, Edit(f"Finding the senses of “{word}”", "senses.induce", ([word],)))


@api.post("/senses/tag", response_model=None)
def tag(workbench: AtWorkbench, source: Source, asked: OfWord) -> Response:
    """Tag every use of the word from its labels, and write the senses to the study."""
    word = source.ask(Snapshot.text, asked.word)
    return _start(workbench, source, Edit(f"Tagging every use of “{word}”", "senses.tag", ([word],)))

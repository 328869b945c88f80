"""Labelling senses, one use at a time."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import BaseModel, Field

from driftgraph.errors import InputError
from driftgraph.questions.senses.labelling import Labelling, progress
from driftgraph.senses.in_study.labelling import label
from driftgraph.storage.snapshot import Snapshot
from driftgraph.web.answers import Source, Text, as_json, router

api = router()


class Label(BaseModel):
    place: int = Field(ge=0, lt=1 << 62)
    sense: str | None = Field(description="Null takes the use's label back.")
    corpus: str = Field(description="From the answer that gave the place, which counts the words of that corpus.")


class Labels(Labelling):
    corpus: str


Top = Annotated[int, Query(ge=1, le=1000)]


def _labels(snapshot: Snapshot, word: str, top: int) -> Labels:
    return {**progress(snapshot, word, top), "corpus": snapshot.stages["corpus"]}


@api.get("/labels", response_model=Labels)
def labels(source: Source, word: Text, top: Top = 1) -> Response:
    """The `top` uses to label next, and the shares and accuracy that the labels so far give."""
    return as_json(source.ask(_labels, word, top))


@api.post("/labels", response_model=Labels)
def add_label(source: Source, word: Text, given: Label, top: Top = 1) -> Response:
    """The label is on disk before this answers."""
    snapshot = source.study.snapshot
    if snapshot.stages.get("corpus") != given.corpus:
        raise InputError("The texts have changed since that use was shown. Reload the page, and label it again.")
    label(snapshot, word, given.place, given.sense)
    return labels(source, word, top)

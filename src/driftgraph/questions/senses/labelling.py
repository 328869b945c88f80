"""How the labelling of a word stands: what to label next, and what the labels so far give."""

from typing import Annotated

import numpy as np
from typing_extensions import TypedDict

from driftgraph.columns import About, OfWord, names_of, records
from driftgraph.questions.arguments import row_limit
from driftgraph.questions.senses.inventory import PeriodShare
from driftgraph.questions.sentences import Sentence, sentences
from driftgraph.senses.in_study.finder import share_table
from driftgraph.senses.in_study.labelling import LabelledWord
from driftgraph.senses.in_study.tag import recall
from driftgraph.senses.tagging import Tagged, labelling_order
from driftgraph.storage.snapshot import Snapshot

_LATEST = 20


class ToLabel(Sentence):
    suggested: Annotated[str | None, About("Its likeliest sense, once there are two.")]
    certainty: Annotated[float | None, About("The chance that it has that sense.")]


class Labelled(Sentence):
    sense: Annotated[str, About("Its label.")]


class SenseSoFar(TypedDict):
    name: Annotated[str, About("The sense's name.")]
    labels: Annotated[int, About("The uses that were given it.")]
    recall: Annotated[float | None, About("The share of those that are recognized when left out.")]
    shares: Annotated[list[PeriodShare], About("Its share in each period, from a sample of the uses.")]


class Labelling(OfWord):
    next: Annotated[list[ToLabel], About("The uses that a label would help most.")]
    senses: Annotated[list[SenseSoFar], About("In the order in which they were first used as a label.")]
    accuracy: Annotated[float | None, About("The share of the labels that are got right when left out.")]
    baseline: Annotated[float | None, About("The share of the labels that have the commonest sense.")]
    labelled: Annotated[list[Labelled], About("The latest labels, the last first.")]


def _next(known: LabelledWord, snapshot: Snapshot, tagged: Tagged | None, top: int) -> list[ToLabel]:
    every, rows, names = known.sample.every, known.sample.rows, known.taught.names
    probabilities = tagged.probabilities if tagged and len(names) > 1 else None
    order = labelling_order(len(rows), None if probabilities is None else probabilities.max(axis=1), len(known.labels))
    order = order[known.taught.label_of[rows[order]] < 0][:top]
    table = sentences(snapshot, every.places[rows[order]]).assign(suggested=None, certainty=None)
    if probabilities is not None:
        table = table.assign(
            suggested=np.array(names)[probabilities[order].argmax(axis=1)], certainty=probabilities[order].max(axis=1)
        )
    return records(table)


def _senses(known: LabelledWord, snapshot: Snapshot, tagged: Tagged) -> list[SenseSoFar]:
    taught = known.taught
    table = share_table(tagged.shares, taught.names, known.sample.every.period)
    table = table.assign(period=np.array(snapshot.period_names)[table["period"]])
    first_used = known.labels.groupby("sense")["named_at"].min()
    senses: list[SenseSoFar] = [
        {
            "name": name,
            "labels": int((taught.sense == at).sum()),
            "recall": float(recall(taught, tagged)[at]) if len(taught.names) > 1 else None,
            "shares": records(table.loc[table["sense"] == name, names_of(PeriodShare)]),
        }
        for at, name in enumerate(taught.names)
    ]
    return sorted(senses, key=lambda sense: first_used[sense["name"]])


def progress(snapshot: Snapshot, word: str, top: int = 5) -> Labelling:
    """From the labels that are on disk now, whether or not the word has been tagged since."""
    known = LabelledWord.of(snapshot, word)
    taught, sample = known.taught, known.sample
    tagged = sample.every.tag(taught, sample.rows, sample.batches) if taught.names else None
    latest = np.flatnonzero(taught.row >= 0)[::-1][:_LATEST]
    labelled = sentences(snapshot, sample.every.places[taught.row[latest]])
    is_test = tagged is not None and len(taught.names) > 1
    return {
        "word": known.word,
        "next": _next(known, snapshot, tagged, row_limit(top)),
        "senses": _senses(known, snapshot, tagged) if tagged else [],
        "accuracy": float(tagged.right.mean()) if tagged and is_test else None,
        "baseline": float(np.bincount(taught.sense).max() / len(taught.sense)) if is_test else None,
        "labelled": records(labelled.assign(sense=known.labels["sense"].to_numpy()[latest])),
    }

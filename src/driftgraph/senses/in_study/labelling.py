"""Labelling a word's uses one by one. It needs no lock on the study, and changes only its labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from driftgraph.errors import InputError
from driftgraph.senses.features import Block
from driftgraph.senses.in_study.finder import SenseFinder, even_sample
from driftgraph.senses.in_study.tag import TrainingLabels, WordUses, forms_of, labels_by_word
from driftgraph.storage import labels as stored_labels
from driftgraph.storage.snapshot import Snapshot

_SAMPLED_USES = 2400
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Sample:
    """Some `rows` of a word's uses, whose features are made once."""

    every: WordUses
    rows: np.ndarray
    batches: list[tuple[np.ndarray, list[Block]]]

    @classmethod
    def of(cls, every: WordUses) -> Self:
        rows = even_sample(every.period, _SAMPLED_USES)
        every.taught(_as_label(every, 0, "", ""))  # so that the first real label waits for nothing
        return cls(every, rows, [(batch, every.blocks(every.at(rows[batch]))) for batch in every.batches(rows)])


@dataclass(frozen=True)
class LabelledWord:
    """A word's labels as they are on disk now."""

    word: str
    labels: pd.DataFrame
    taught: TrainingLabels
    sample: Sample

    @classmethod
    def of(cls, snapshot: Snapshot, spelling: str) -> Self:
        word, finder = snapshot.text(spelling), snapshot.remembered("finder", lambda: SenseFinder(snapshot))
        labels = labels_by_word(finder).get(word, stored_labels.none())
        forms = forms_of(finder, word, labels)
        sample = snapshot.remembered(("labelling", forms), lambda: Sample.of(WordUses(finder, forms)))
        return cls(word, labels, sample.every.taught(labels), sample)


def _as_label(every: WordUses, row: int, word: str, sense: str) -> pd.DataFrame:
    corpus, places = every.corpus, every.places[[row]]
    year, stage = corpus.dates[corpus.document_at(places)], every.finder.snapshot.stages["corpus"]
    return corpus.sentences(places).assign(word=word, sense=sense, year=year, tokens=None, place=places, corpus=stage)


def label(snapshot: Snapshot, word: str, place: int, sense: str | None) -> None:
    """Give the use at `place` a sense, or with None take its label back. It is on disk when this returns."""
    name = " ".join((sense or "").split())
    if sense is not None and not 0 < len(name) <= _LONGEST_NAME:
        raise InputError(f"A sense needs a name of 1 to {_LONGEST_NAME} characters.")
    known = LabelledWord.of(snapshot, word)
    rows = np.flatnonzero(known.sample.every.places == place)
    if not len(rows):
        raise InputError(
            f"{known.word!r} does not stand at place {place}. If the study was rebuilt, ask for its uses again."
        )
    row = rows[0]
    # An imported label of the same use may quote it otherwise.
    earlier = known.labels[(known.taught.row == row) | (np.arange(len(known.labels)) == known.taught.label_of[row])]
    new = [_as_label(known.sample.every, row, known.word, name)] if name else []
    stored_labels.append(snapshot.folder, pd.concat([earlier.assign(sense=""), *new]))

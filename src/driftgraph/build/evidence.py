"""The `evidence` stage: the units of evidence for a corpus. Also which words are likely names."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from driftgraph.analytics.usage.units import Units
from driftgraph.build.design import Design
from driftgraph.ingest.corpus import END, Corpus
from driftgraph.ingest.formats.table import find_columns, plain_name
from driftgraph.jsontext import load_json, save_json
from driftgraph.settings import Evidence
from driftgraph.storage.folder import Folder
from driftgraph.storage.stage import Stage

_LEAST_A_PERIOD, _LEAST_A_SIDE = 5, 8
_BLOCKS_A_PERIOD, _LONGEST_BLOCK = 40, 2000
# German capitalizes every noun, so there a name is a capitalized word that seldom follows one of these.
_DETERMINERS = [
    *("der", "die", "das", "den", "dem", "des", "im", "am", "zum", "zur", "vom", "ins", "beim", "ihr", "ihre"),
    *(
        stem + ending
        for stem in ("ein", "kein", "mein", "dein", "sein", "dies")
        for ending in ("", "e", "en", "em", "er")
    ),
]


@dataclass(frozen=True)
class Chosen:
    """`unit` says what one cluster is, and `within` names the field of the strata."""

    units: Units
    unit: str
    within: str | None
    reasons: list[str]
    warnings: list[str]

    def save(self, into: Path) -> None:
        for each in fields(Units):
            if (values := getattr(self.units, each.name)) is not None:
                np.save(into / f"{each.name}.npy", values)
        save_json({name: value for name, value in vars(self).items() if name != "units"}, into / "evidence.json")

    @classmethod
    def load(cls, stage: Path) -> Self:
        units = Units(**{file.stem: np.load(file)[()] for file in stage.glob("*.npy")})
        return cls(units, **load_json(stage / "evidence.json"))


def _codes(values: pd.Series) -> np.ndarray:
    """Equal values, whatever their letter case, get equal numbers. A missing one is -1."""
    return pd.factorize(values.str.casefold(), sort=True)[0]


def _is_enough(cluster: np.ndarray, period: np.ndarray) -> bool:
    cluster, period = cluster[period >= 0], period[period >= 0]
    counts = np.bincount(np.unique(np.column_stack([period, cluster]), axis=0)[:, 0])
    before = counts.cumsum()[:-1]
    balanced = np.minimum(before, counts.sum() - before).max() >= _LEAST_A_SIDE
    return bool(balanced and np.median(counts) >= _LEAST_A_PERIOD and len(np.unique(cluster)) >= 2 * _LEAST_A_SIDE)


def _blocks(corpus: Corpus, period: np.ndarray) -> np.ndarray:
    """The first places of blocks of whole sentences, none of which crosses into another document."""
    sizes = corpus.documents["size"].to_numpy()
    length = int(np.clip(np.median(np.bincount(period + 1, sizes)[1:]) // _BLOCKS_A_PERIOD, 50, _LONGEST_BLOCK))
    firsts = []
    for first, size in zip(corpus.document_firsts, sizes, strict=True):
        starts = np.r_[0, np.flatnonzero(corpus.tokens[first : first + size - 1] == END) + 1]
        firsts.append(first + starts[np.diff(starts // length, prepend=-1) > 0])
    return np.concatenate(firsts)


def _natural_field(corpus: Corpus) -> str | None:
    """The author or, failing that, a title that the parts of one work or series share."""
    for name in find_columns(corpus.fields, None, ("author", "title")):
        if plain_name(name) == "author" or corpus.field(name).dropna().duplicated().any():
            return name
    return None


def choose_units(corpus: Corpus, period: np.ndarray, settings: Evidence) -> Chosen:
    """By default the units are authors, or else works, documents or blocks.

    Documents whose `period` is -1 are left out.
    """
    firsts, warnings = corpus.document_firsts, []
    # Copies of one text are one document.
    cluster, unit = pd.factorize(corpus.documents["digest"], sort=True)[0], "document"
    stratum = _codes(corpus.field(settings.within)) + 1 if settings.within else np.zeros(len(firsts), int)
    field = settings.cluster or _natural_field(corpus)
    if field and (field != "document" or field in corpus.fields):
        named = _codes(corpus.field(field))
        grouped = np.where(named < 0, named.max() + 1 + cluster, named)
        if settings.cluster or _is_enough(grouped, period):
            cluster, unit = grouped, field
        else:
            warnings.append(f"There are too few values of {field!r} to tell change from differences between them.")
    if unit == "document" and not settings.cluster and not _is_enough(cluster, period):
        firsts = _blocks(corpus, period)
        document = corpus.document_at(firsts)
        cluster, period, stratum, unit = np.arange(len(firsts)), period[document], stratum[document], "block of text"
        warnings.append(
            "With so few documents, blocks of text are the unit of evidence. "
            "The q-values then ignore differences between authors and works."
        )
    if settings.within and len(np.unique(stratum)) == len(np.unique(np.column_stack([stratum, period]), axis=0)):
        warnings.append(f"No value of {settings.within!r} occurs in two periods, so --within has nothing to compare.")
    units = Units.from_segments(firsts, len(corpus.tokens), cluster, period, stratum, settings.seed)
    return Chosen(units, unit, settings.within, [], warnings)


@dataclass(frozen=True)
class EvidenceStage(Stage):
    KIND: ClassVar = "evidence"
    VERSION: ClassVar = 1

    corpus: str
    design: str
    settings: Evidence

    def make(self, folder: Folder, into: Path) -> None:
        timeline = Design.load(folder.stage(self.design)).timeline
        choose_units(Corpus(folder.stage(self.corpus)), timeline.of_document, self.settings).save(into)


def likely_names(corpus: Corpus, words: np.ndarray) -> np.ndarray:
    """Whether each word is tagged as a name or, without tags, is nearly always capitalized inside sentences."""
    table = corpus.words.iloc[words]
    names = (table["capitalized"] > 0.85).to_numpy().copy()
    determiners = [word for word in map(corpus.word_id, _DETERMINERS) if word is not None]
    if corpus.words["count"].iloc[determiners].sum() > 0.08 * len(corpus.uses):
        for at in np.flatnonzero(names):
            places = corpus.places_of(words[at])
            before = corpus.contexts(places[:: len(places) // 200 + 1], 2)[:, :2]
            names[at] = np.isin(before, determiners).any(axis=1).mean() < 0.2
    return np.where(table["word_class"] == "", names, table["word_class"] == "name")

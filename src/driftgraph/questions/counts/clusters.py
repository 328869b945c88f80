"""The units of evidence for a question that cuts the texts in its own way."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from driftgraph.arrays import ranges
from driftgraph.questions.counts.units import stored_units
from driftgraph.settings import Evidence
from driftgraph.storage.snapshot import Snapshot

DOCUMENT, BLOCK = "document", "block of text"
_BLOCKS_A_PART, _SHORTEST_BLOCK = 20, 100


@dataclass(frozen=True)
class Clusters:
    """The corpus in segments, which are documents or blocks of them. Each starts at one of `firsts`."""

    unit: str
    firsts: np.ndarray
    sizes: np.ndarray  # in tokens
    document: np.ndarray
    cluster: np.ndarray

    def segment_at(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.firsts, places, side="right") - 1

    def count(self, places: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """How many of the sorted places lie in each cell, given each segment's `cell` or -1."""
        return np.bincount(cell + 1, np.diff(np.searchsorted(places, self.firsts), append=len(places)))[1:]

    def cells(self, part_of_document: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A cell is one cluster's text in one part. This gives each segment's cell, or -1, and each cell's part."""
        part, of_segment = part_of_document[self.document].astype(np.int64), np.full(len(self.firsts), -1)
        keys = (part * (self.cluster.max() + 1) + self.cluster)[part >= 0]
        keys, of_segment[part >= 0] = np.unique(keys, return_inverse=True)
        return of_segment, keys // (self.cluster.max() + 1)

    @property
    def note(self) -> str:
        if self.unit == BLOCK:
            return "With so few texts, each block of text counts as one source, which ignores how authors differ."
        return f"Each {self.unit if self.unit == DOCUMENT else f'value of {self.unit}'} counts as one source."


def _own_levels(snapshot: Snapshot, part_of_document: np.ndarray) -> dict[str, np.ndarray]:
    """Each document's cluster. A study of one period has chosen no units, so they are chosen for these parts."""
    if len(snapshot.periods) == 1:
        from driftgraph.pipeline.stages.evidence import group_documents  # it loads Numba

        grouping = group_documents(snapshot.corpus, part_of_document, snapshot.settings.part(Evidence))
        return dict(zip(grouping.levels, grouping.clusters, strict=True))
    study = stored_units(snapshot)
    deciding = study.units.deciding
    return (
        {} if study.unit == BLOCK else {study.unit: deciding.cluster[deciding.cell_at(snapshot.corpus.document_firsts)]}
    )


def clusters_for(
    snapshot: Snapshot, part_of_document: np.ndarray, least: int = 3, in_every_part: bool = False
) -> Clusters:
    """The study's own units if the typical part (or every part) has the `least`, or else the next finer ones."""
    corpus = snapshot.corpus
    firsts, every = corpus.document_firsts, np.arange(len(part_of_document))
    spans, tokens = (corpus.documents[name].to_numpy() for name in ("size", "tokens"))
    levels = _own_levels(snapshot, part_of_document)
    levels.setdefault(DOCUMENT, pd.factorize(corpus.documents["digest"])[0])
    for unit, cluster in levels.items():
        clusters = Clusters(unit, firsts, tokens, every, cluster)
        counts = np.bincount(clusters.cells(part_of_document)[1])
        if not len(counts) or (counts.min() if in_every_part else np.median(counts)) >= least:
            return clusters
    length = max(int(np.bincount(part_of_document + 1, spans)[1:].min()) // _BLOCKS_A_PART, _SHORTEST_BLOCK)
    blocks = np.where(part_of_document >= 0, spans // length, 1).clip(1)
    document = np.repeat(every, blocks)
    starts = firsts[document] + ranges(0 * blocks, blocks) * spans[document] // blocks[document]
    return Clusters(BLOCK, starts, (tokens / blocks)[document], document, np.arange(len(document)))


def strata_of(snapshot: Snapshot) -> np.ndarray:
    """Each document's stratum, within which the study compares like with like."""
    if len(snapshot.periods) == 1:
        return np.zeros(len(snapshot.document_periods), np.int64)
    units = stored_units(snapshot).units
    return units.stratum[units.cell_at(snapshot.corpus.document_firsts)]


def within_of(snapshot: Snapshot) -> str | None:
    """The fields that make those strata."""
    return stored_units(snapshot).within if len(snapshot.periods) > 1 else None

"""One period's vectors."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from driftgraph.analytics.stats.geometry import rotation
from driftgraph.embeddings.optional import gensim_models
from driftgraph.questions.arguments import When
from driftgraph.storage.snapshot import Snapshot

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


@dataclass(frozen=True)
class PeriodVectors:
    words: list[str]
    vectors: np.ndarray
    counts: np.ndarray


def period_vectors(snapshot: Snapshot, period: When, aligned: bool = True) -> PeriodVectors:
    ordinal = snapshot.period(period)
    states, core = snapshot.state_of[:, ordinal], snapshot.words["core"].to_numpy()
    vectors = snapshot.vectors[states[states >= 0]]
    if aligned:
        vectors = vectors @ rotation(snapshot.vectors[states[core]], snapshot.vectors[snapshot.state_of[core, -1]])
    counts = snapshot.trajectories.counts[states >= 0, ordinal] if snapshot.is_corrected else np.ones(len(vectors), int)
    return PeriodVectors(snapshot.words["text"][states >= 0].tolist(), vectors.astype(np.float32), counts)


def keyed_vectors(snapshot: Snapshot, period: When, aligned: bool = True) -> "KeyedVectors":
    found = period_vectors(snapshot, period, aligned)
    keyed = gensim_models("`vectors`", "`export --as vectors` writes them without it").KeyedVectors(
        found.vectors.shape[1]
    )
    keyed.add_vectors(found.words, found.vectors)
    keyed.expandos["count"] = found.counts
    return keyed

"""The sentences that best show a use of a word."""

import numpy as np

from driftgraph.analytics import drivers
from driftgraph.arrays import spread_out
from driftgraph.build.contrast import SAMPLED_USES
from driftgraph.storage.snapshot import Snapshot

_SENTENCE_REACH = 24


def showing(snapshot: Snapshot, places: np.ndarray, words: list[str], count: int) -> np.ndarray:
    """A few of the places, whose sentences between them show these context words."""
    corpus, places = snapshot.corpus, spread_out(places, SAMPLED_USES)
    ids = [word for word in map(corpus.word_id, words) if word is not None]
    return places[drivers.examples(corpus.contexts(places, _SENTENCE_REACH), corpus.document_at(places), ids, count)]

"""The sentences that best show a use of a word."""

import numpy as np

from driftgraph.analytics.change.showing import examples, weights_of
from driftgraph.arrays import spread_out
from driftgraph.storage.contrast import SAMPLED_USES, use_filter_of
from driftgraph.storage.snapshot import Snapshot


def showing(
    snapshot: Snapshot, places: np.ndarray, words: list[str], count: int, as_written: bool = False
) -> np.ndarray:
    """A few of the places, whose sentences between them show these context words. `as_written` allows lookalikes."""
    use_filter, ids = (
        use_filter_of(snapshot),
        [word for word in map(snapshot.corpus.word_id, words) if word is not None],
    )
    filtered = use_filter.filter(spread_out(places, SAMPLED_USES))
    return examples(use_filter, filtered.places, weights_of(filtered, as_written), ids, count)

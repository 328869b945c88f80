"""A word's states: the periods in which it has a vector."""

import numpy as np

from driftgraph.analytics.counts.queries import find
from driftgraph.errors import TooLittleDataError
from driftgraph.storage.snapshot import Snapshot


def require_vectors(snapshot: Snapshot, word: str) -> None:
    if snapshot.has_texts and snapshot.find(word) is None and len(find(snapshot.corpus, word)):
        raise TooLittleDataError(
            f"This needs a word with vectors of its own, and {word!r} has none. `word` and `collocates` tell of it. "
            "To give a phrase vectors, build the study with --terms."
        )


def periods_with(snapshot: Snapshot, word: str) -> list[str]:
    require_vectors(snapshot, word)
    return [snapshot.period_names[at] for at in np.flatnonzero(snapshot.state_of[snapshot.row(word)] >= 0)]


def state(snapshot: Snapshot, word: str, period: int) -> int:
    states = snapshot.state_of[snapshot.row(word)]
    if states[period] < 0:
        raise TooLittleDataError(
            f"{word!r} is too rare in {snapshot.period_names[period]} to have a vector. "
            f"It has one in: {', '.join(periods_with(snapshot, word))}."
        )
    return int(states[period])

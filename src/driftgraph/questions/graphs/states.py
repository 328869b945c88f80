"""A word's states: the periods in which it has a vector, and its graphs in networkx."""

from typing import TYPE_CHECKING

import numpy as np

from driftgraph.analytics.counts.queries import find
from driftgraph.errors import TooLittleDataError
from driftgraph.questions.arguments import When
from driftgraph.storage.snapshot import Snapshot

if TYPE_CHECKING:
    import networkx as nx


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


def tiss(snapshot: Snapshot, word: str, weight: str | None = None) -> "nx.Graph":
    from driftgraph.analytics.graphs import networks  # networkx is slow to load

    require_vectors(snapshot, word)
    links = snapshot.graph.shipped("word_tiss", word=snapshot.text(word))
    return networks.tiss_graph(periods_with(snapshot, word), links, snapshot.weight(weight))


def neighborhood(snapshot: Snapshot, word: str, period: When) -> "nx.Graph":
    from driftgraph.analytics.graphs import networks

    require_vectors(snapshot, word)
    text, ordinal = snapshot.text(word), snapshot.period(period)
    own, rows = state(snapshot, word, ordinal), snapshot.graph.shipped("word_neighbors", word=text)
    names = [each["neighbor"] for each in rows if each["period"] == ordinal]
    states = [own, *(snapshot.state_of[snapshot.row(name), ordinal] for name in names)]
    return networks.neighborhood(text, names, snapshot.vectors[states])

"""A word's graphs in networkx, which is slow to load."""

import networkx as nx

from driftgraph.analytics.graphs import networks
from driftgraph.questions.arguments import When
from driftgraph.questions.graphs.states import periods_with, require_vectors, state
from driftgraph.storage.snapshot import Snapshot


def tiss(snapshot: Snapshot, word: str, weight: str | None = None) -> nx.Graph:
    periods, links = periods_with(snapshot, word), snapshot.graph.shipped("word_tiss", word=snapshot.text(word))
    return networks.tiss_graph(periods, links, snapshot.weight(weight))


def neighborhood(snapshot: Snapshot, word: str, period: When) -> nx.Graph:
    require_vectors(snapshot, word)
    text, ordinal = snapshot.text(word), snapshot.period(period)
    own, rows = state(snapshot, word, ordinal), snapshot.graph.shipped("word_neighbors", word=text)
    names = [each["neighbor"] for each in rows if each["period"] == ordinal]
    states = [own, *(snapshot.state_of[snapshot.row(name), ordinal] for name in names)]
    return networks.neighborhood(text, names, snapshot.vectors[states])

"""One word's graphs in networkx: its eras, and the clusters of its neighbors."""

from collections.abc import Iterable, Mapping
from typing import Any

import networkx as nx
import numpy as np


def tiss_graph(periods: list[str], links: Iterable[Mapping[str, Any]], weight: str) -> nx.Graph:
    """Periods as nodes, in order of time. An edge has `lag`, `raw`, `corrected`, and one of those as `weight`."""
    graph = nx.Graph()
    graph.add_nodes_from(periods)
    for link in links:
        graph.add_edge(
            link["from"], link["to"], weight=link[weight], **{k: link[k] for k in ("lag", "raw", "corrected")}
        )
    return graph


def eras(tiss: nx.Graph, least_gap: float = 0.08) -> list[list[str]]:
    """Communities of consecutive periods.

    A run is cut where the links across the cut are weakest against those inside its two sides, for as long as
    they are `least_gap` weaker. Modularity would cut even a word that never changed.
    """
    names = list(tiss)
    links = nx.to_numpy_array(tiss, nonedge=1.0)

    def gap(first: int, cut: int, end: int) -> float:
        inside = np.concatenate([links[a:b, a:b][np.triu_indices(b - a, 1)] for a, b in ((first, cut), (cut, end))])
        typical = inside.mean() if len(inside) else max(weight for *_, weight in tiss.edges(data="weight"))
        return float((1 if len(names) == 2 else typical) - links[first:cut, cut:end].mean())

    def split(first: int, end: int) -> list[list[str]]:
        # Weighing by balance keeps one odd period from outvoting a real break.
        cuts = {cut: gap(first, cut, end) for cut in range(first + 1, end)}
        cut = max(cuts, key=lambda c: cuts[c] * ((c - first) * (end - c)) ** 0.5, default=None)
        return [names[first:end]] if cut is None or cuts[cut] < least_gap else split(first, cut) + split(cut, end)

    return split(0, len(names)) if names else []


def neighborhood(word: str, neighbors: list[str], units: np.ndarray) -> nx.Graph:
    """A word and its neighbors, given their unit vectors in that order.

    Each neighbor is joined to the word and to its three nearest fellows, and has a `cluster` number.
    """
    cosines = units @ units.T
    graph = nx.Graph()
    graph.add_nodes_from((name, {"similarity": float(cosines[0, at])}) for at, name in enumerate(neighbors, 1))
    for at, name in enumerate(neighbors, 1):
        fellows = [other for other in np.argsort(-cosines[at], kind="stable") if other not in (0, at)][:3]
        graph.add_weighted_edges_from((name, neighbors[o - 1], max(float(cosines[at, o]), 1e-6)) for o in fellows)
    communities = nx.community.louvain_communities(graph, seed=0) if graph.number_of_edges() else [set(graph)]
    for number, members in enumerate(sorted(filter(None, communities), key=lambda c: min(map(neighbors.index, c)))):
        nx.set_node_attributes(graph, dict.fromkeys(members, number), "cluster")
    graph.add_node(word, similarity=1.0, cluster=-1)
    graph.add_weighted_edges_from((word, name, float(cosines[0, at])) for at, name in enumerate(neighbors, 1))
    return graph

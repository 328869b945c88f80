"""One word's graphs in networkx: its TISS graph with its eras, and the clusters of its neighbors."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np

from driftgraph.analytics.graphs.eras import eras


def tiss_graph(periods: list[str], links: Sequence[Mapping[str, Any]], weight: str) -> nx.Graph:
    """Periods as nodes, each with its `era`. An edge has `lag`, `raw`, `corrected`, and one of those as `weight`."""
    graph = nx.Graph()
    graph.add_nodes_from((name, {"era": era}) for era, run in enumerate(eras(periods, links, weight)) for name in run)
    for link in links:
        graph.add_edge(
            link["from"], link["to"], weight=link[weight], **{k: link[k] for k in ("lag", "raw", "corrected")}
        )
    return graph


def neighborhood(word: str, neighbors: list[str], directions: np.ndarray) -> nx.Graph:
    """A word and its neighbors, given their unit vectors in that order.

    Each neighbor is joined to the word and to its three nearest fellows, and has a `cluster` number.
    """
    cosines = directions @ directions.T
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

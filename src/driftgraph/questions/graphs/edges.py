"""The graph's edges as tables, with words and period names in the place of state ids."""

from typing import Annotated

import pandas as pd

from driftgraph.columns import About, OfWord, as_table
from driftgraph.questions.graphs.weak_links import Ends
from driftgraph.storage.snapshot import Snapshot


class Link(Ends):
    lag: Annotated[int, About("Periods apart.")]
    raw: Annotated[float, About("The cosine of the word's second-order vectors (Eger & Mehler, Eq. 1).")]
    corrected: Annotated[float | None, About("The cosine of its mean contexts, corrected for noise.")]


class TissEdge(OfWord, Link):
    """How like itself each word is between each two periods."""

    corrected_high: Annotated[float | None, About("The upper 95% bound of the corrected weight.")]


class NeighborEdge(OfWord):
    """Each word's 20 nearest neighbors in each period."""

    period: Annotated[str, About("The period.")]
    neighbor: Annotated[str, About("A word that is used like it.")]
    rank: Annotated[int, About("1 for the nearest.")]
    similarity: Annotated[float, About("Their cosine.")]


def _with_ends(snapshot: Snapshot, name: str) -> pd.DataFrame:
    states, edges = (pd.read_parquet(snapshot.stage("layers") / f"{each}.parquet") for each in ("states", name))
    names = pd.array(snapshot.period_names, "str")
    source, target = (states.iloc[edges.pop(end)] for end in ("source", "target"))
    periods = {"from": names[source["period"].to_numpy()], "to": names[target["period"].to_numpy()]}
    return edges.assign(word=source["word"].array, neighbor=target["word"].array, **periods)


def tiss_edges(snapshot: Snapshot) -> pd.DataFrame:
    return as_table(TissEdge, _with_ends(snapshot, "self_similar"))


def neighbor_edges(snapshot: Snapshot) -> pd.DataFrame:
    return as_table(NeighborEdge, _with_ends(snapshot, "neighbors").rename(columns={"from": "period"}))

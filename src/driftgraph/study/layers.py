"""Vectors and corrected links -> the tables of the graph."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from driftgraph.analytics.geometry import unit_rows
from driftgraph.analytics.neighbors import nearest
from driftgraph.analytics.tiss import raw_links
from driftgraph.embeddings.space import Space
from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.graphmodel.schema import Layers
from driftgraph.ingest.periods import Period

NEIGHBORS = 20
MAX_EDGES = 25_000_000
MAX_PERIODS = 400
_LEAST_CORE = 10


def check_size(periods: list[Period], present: np.ndarray, min_count: int | None) -> None:
    """Refuse, before any training, a graph that is too thin to compare or too large to keep.

    `present` [word, period] says which states there will be.
    """
    spans = present.sum(axis=1)
    edges = int((spans * (spans - 1) // 2).sum() + NEIGHBORS * spans.sum())
    if edges > MAX_EDGES:
        raise InputError(
            f"These {len(periods)} periods would give {edges:,} edges, over the limit of {MAX_EDGES:,}. "
            f"Use longer periods (--period), or {'a higher --min-count' if min_count else 'a lower --max-words'}."
        )
    if (core := int(present.all(axis=1).sum())) < _LEAST_CORE:
        if min_count is None:
            raise TooLittleDataError(f"Only {core} words are in every file. Check that the files share a vocabulary.")
        thinnest = periods[int(present.sum(axis=0).argmin())]
        raise TooLittleDataError(
            f"The period {thinnest.name} is too thin to train: it has {thinnest.tokens:,} tokens, "
            f"and only {core} words occur {min_count} times in every period. "
            "Use a longer --period, other --breaks or a lower --min-count."
        )


def vectors_of(space: Space, words: np.ndarray) -> np.ndarray:
    return unit_rows(space.vectors[space.rows_of(words)])


def build_layers(
    periods: list[Period],
    words: pd.DataFrame,
    present: np.ndarray,
    counts: np.ndarray | None,
    spaces: list[Space],
    corrected: pd.DataFrame | None,
) -> Layers:
    """`words` has each word's `id` in the spaces; `present` and `counts` are [word, period]."""
    ids, texts = words["id"].to_numpy(), words["text"]
    rows = [np.flatnonzero(column).astype(np.int32) for column in present.T]
    units = [vectors_of(space, ids[chosen]) for space, chosen in zip(spaces, rows, strict=True)]
    period, word = np.nonzero(present.T)
    states = pd.DataFrame({"id": np.arange(len(word)), "word": texts.iloc[word].array, "row": word, "period": period})
    if counts is not None:
        states["count"] = counts[word, period]
    state_of = np.zeros(present.shape, np.int32)
    state_of[word, period] = states["id"]

    links = raw_links(rows, units, np.flatnonzero(present.all(axis=1)))
    links = links.iloc[np.lexsort([links[name] for name in ("later", "earlier", "word")])]
    steps = np.array([each.step for each in periods], np.int32)
    self_similar = pd.DataFrame(
        {
            "source": state_of[links["word"], links["earlier"]],
            "target": state_of[links["word"], links["later"]],
            "lag": steps[links["later"]] - steps[links["earlier"]],
            "raw": links["raw"].to_numpy(),
        }
    )
    if corrected is not None:  # in the same order: by word, then periods
        self_similar = self_similar.join(corrected[["corrected", "corrected_high"]])

    neighbors = []
    for ordinal, chosen in enumerate(rows):
        found, cosines = nearest(units[ordinal], NEIGHBORS)
        own = state_of[chosen, ordinal]
        ranks = np.tile(np.arange(1, found.shape[1] + 1, dtype=np.int8), len(own))
        edges = {"source": own.repeat(found.shape[1]), "target": own[found].ravel(), "rank": ranks}
        neighbors.append(pd.DataFrame({**edges, "similarity": cosines.ravel().clip(-1, 1)}))
    return Layers(
        periods=pd.DataFrame(map(asdict, periods)),
        words=words.assign(core=present.all(axis=1)),
        states=states,
        vectors=np.concatenate(units),
        self_similar=self_similar,
        neighbors=pd.concat(neighbors, ignore_index=True),
    )

"""Trained spaces as files. They are stored by spelling, because word ids shift when texts are added."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from driftgraph.analytics.graphs.var_summary import OtherVectors
from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.embeddings.space import Space
from driftgraph.ingest.corpus import Corpus
from driftgraph.storage.folder import Folder


def save_space(space: Space, corpus: Corpus, into: Path) -> None:
    corpus.words[["key"]].iloc[space.words].to_parquet(into / "keys.parquet", index=False)
    space.save(into)


def load_space(folder: Path, corpus: Corpus) -> Space:
    """A stored space, in this corpus's word ids."""
    space = Space.load(folder)
    ids = corpus.ids_of(pd.read_parquet(folder / "keys.parquet")["key"])
    known = slice(None) if ids.min(initial=0) >= 0 else ids >= 0
    outputs = None if space.outputs is None else space.outputs[known]
    return Space(ids[known], space.counts[known], space.vectors[known], outputs)


def vectors_of(space: Space, words: np.ndarray) -> np.ndarray:
    return unit_rows(space.vectors[space.rows_of(words)])


def other_vectors(
    folder: Folder, corpus: str | None, layers: str, spaces: Mapping[str, tuple[str, ...]], core: np.ndarray
) -> OtherVectors:
    """The core words' vectors in the `blind` and `control` spaces, where a study has such spaces of its own."""

    def of_role(role: str) -> np.ndarray | None:
        if not corpus or spaces.get(role) in (None, spaces["periods"]):
            return None
        texts = Corpus(folder.whole_stage(corpus))

        def each_space() -> Iterator[Space]:  # one at a time, since each holds files open
            return (load_space(folder.whole_stage(name), texts) for name in spaces[role])

        words = pd.read_parquet(folder.stage(layers) / "words.parquet")
        ids = words.set_index("text").loc[core, "id"].to_numpy()
        ids = ids[np.all([space.rows_of(ids) >= 0 for space in each_space()], axis=0)]
        return np.stack([vectors_of(space, ids) for space in each_space()])

    return OtherVectors(of_role("blind"), of_role("control"))

"""A trained space as files. It is stored by spelling, because word ids shift when texts are added."""

from pathlib import Path

import pandas as pd

from driftgraph.embeddings.space import Space
from driftgraph.ingest.corpus import Corpus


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

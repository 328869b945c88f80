"""The graph's labels and properties, and the tables that fill them."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

WORD_RESULTS = {
    **dict.fromkeys(("ratio", "min_link", "max_link", "slope", "adj_r2", "var_adj_r2"), "DOUBLE"),
    **dict.fromkeys(("weakest_from", "weakest_to", "verdict", "shape"), "STRING"),
    **dict.fromkeys(("score", "effect", "p", "q", "changed_at", "earliest", "latest"), "DOUBLE"),
    **dict.fromkeys(("count_before", "count_after"), "INT64"),
    **dict.fromkeys(("effect_low", "effect_high", "degree", "degree_low", "degree_high", "onset", "until"), "DOUBLE"),
    **dict.fromkeys(("kind", "because", "old_use", "new_use", "second_look"), "STRING"),
}
# Every node also has `study`. The first property is the label's key in the embedded database.
NODES = {
    "Period": {"ordinal": "INT64", "name": "STRING", "start": "DOUBLE", "documents": "INT64", "tokens": "INT64"},
    "Word": {"text": "STRING", "core": "BOOL", "count": "INT64", "likely_name": "BOOL", "word_class": "STRING"},
    "State": {"id": "INT64", "word": "STRING", "period": "INT64", "count": "INT64", "vector": "FLOAT[]"},
    "Sense": {"id": "INT64", **dict.fromkeys(("word", "name", "kind", "context", "born", "died", "trend"), "STRING")},
}
SENSE_COLUMNS = ["word", "kind", "name", "context", "born", "died", "labels", "accuracy"]
# name: (from, to, properties)
EDGES = {
    "HAS_STATE": ("Word", "State", {}),
    "IN_PERIOD": ("State", "Period", {}),
    "SELF_SIMILAR": (
        "State",
        "State",
        {"lag": "INT64", "raw": "DOUBLE", "corrected": "DOUBLE", "corrected_high": "DOUBLE"},
    ),
    "NEIGHBOR": ("State", "State", {"rank": "INT64", "similarity": "DOUBLE"}),
    "DEPENDS_ON": ("Word", "Word", {"lag": "INT64", "coefficient": "DOUBLE", "p_nominal": "DOUBLE", "q": "DOUBLE"}),
    "HAS_SENSE": ("Word", "Sense", {}),
    "ATTESTED": ("Sense", "Period", {"count": "INT64", "share": "DOUBLE", "low": "DOUBLE", "high": "DOUBLE"}),
}


@dataclass
class _Tables:
    """Kept as Parquet and NPY, so that no result depends on a database's file format."""

    def save(self, folder: Path) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                np.save(folder / f"{name}.npy", value)
            else:
                value.to_parquet(folder / f"{name}.parquet", index=False)

    @classmethod
    def load(cls, folder: Path) -> Self:
        files = [next(folder.glob(f"{field.name}.*")) for field in fields(cls)]
        return cls(*(np.load(file) if file.suffix == ".npy" else pd.read_parquet(file) for file in files))


@dataclass
class Layers(_Tables):
    """What `ingest` loads. A state's `id` is its row; states are in order of period, and so are neighbors.

    Here and below, an edge's `source` and `target` are the keys of its nodes, and NaN is a missing value.
    """

    periods: pd.DataFrame
    words: pd.DataFrame
    states: pd.DataFrame
    vectors: np.ndarray
    self_similar: pd.DataFrame
    neighbors: pd.DataFrame


@dataclass
class Findings(_Tables):
    """What `analyze` writes back: WORD_RESULTS for each word's `text`, and the DEPENDS_ON edges."""

    words: pd.DataFrame
    dependencies: pd.DataFrame


@dataclass
class Senses(_Tables):
    """Sense nodes and their ATTESTED edges."""

    senses: pd.DataFrame
    attested: pd.DataFrame

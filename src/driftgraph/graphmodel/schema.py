"""The graph's labels and properties, and the tables that fill them. Both databases load whatever is named here."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

IS_OCR_NOISE = "is_debris"  # a column of the stored words, and no property in the graph
VECTOR = "FLOAT[]"
WORD_RESULTS = {
    **dict.fromkeys(("ratio", "min_link", "max_link", "slope", "adj_r2", "var_adj_r2"), "DOUBLE"),
    **dict.fromkeys(("weakest_from", "weakest_to", "verdict", "shape"), "STRING"),
    **dict.fromkeys(("score", "effect", "p", "q", "changed_at", "earliest", "latest"), "DOUBLE"),
    **dict.fromkeys(("count_before", "count_after", "units_before", "units_after"), "INT64"),
    **dict.fromkeys(("onset_low", "onset_high"), "DOUBLE"),
    **dict.fromkeys(("effect_low", "effect_high", "degree", "degree_low", "degree_high", "onset", "until"), "DOUBLE"),
    **dict.fromkeys(("kind", "because", "old_use", "new_use", "second_look"), "STRING"),
}
# Every node also has `study`. The first property is the label's key, by which edges name their nodes.
NODES = {
    "Period": {"ordinal": "INT64", "name": "STRING", "start": "DOUBLE", "documents": "INT64", "tokens": "INT64"},
    "Word": {"text": "STRING", "core": "BOOL", "count": "INT64", "likely_name": "BOOL", "word_class": "STRING"},
    "State": {"id": "INT64", "word": "STRING", "period": "INT64", "count": "INT64", "vector": VECTOR},
    "Sense": {"id": "INT64", **dict.fromkeys(("word", "name", "kind", "context", "born", "died", "trend"), "STRING")},
    "Comparison": {"id": "INT64", **dict.fromkeys(("field", "first", "second", "within", "subset", "unit"), "STRING")},
}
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
    "DIFFERS": (
        "Word",
        "Comparison",
        dict.fromkeys(("score", "q", "effect"), "DOUBLE") | dict.fromkeys(("verdict", "kind", "because"), "STRING"),
    ),
}


def key_of(label: str) -> str:
    return next(iter(NODES[label]))


@dataclass
class Contents:
    """Tables by label and by kind of edge. A property that a table lacks is null, and other columns are ignored.

    `vectors` fills a label's VECTOR, row for row. `word_results` is set on words that are already there.
    """

    nodes: dict[str, pd.DataFrame] = field(default_factory=dict)
    edges: dict[str, pd.DataFrame] = field(default_factory=dict)
    vectors: dict[str, np.ndarray] = field(default_factory=dict)
    word_results: pd.DataFrame | None = None

    def __or__(self, other: "Contents") -> "Contents":
        word_results = self.word_results if other.word_results is None else other.word_results
        return Contents(self.nodes | other.nodes, self.edges | other.edges, self.vectors | other.vectors, word_results)


def _between(table: pd.DataFrame, source: str, target: str) -> pd.DataFrame:
    return table.reindex(columns=[source, target]).set_axis(["source", "target"], axis=1)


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
        files = [next(folder.glob(f"{each.name}.*")) for each in fields(cls)]
        return cls(*(np.load(file) if file.suffix == ".npy" else pd.read_parquet(file) for file in files))

    @classmethod
    def empty(cls) -> Self:
        return cls(*(pd.DataFrame() for _ in fields(cls)))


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

    def contents(self) -> Contents:
        return Contents(
            nodes={"Period": self.periods, "Word": self.words, "State": self.states},
            vectors={"State": self.vectors},
            edges={
                "HAS_STATE": _between(self.states, "word", "id"),
                "IN_PERIOD": _between(self.states, "id", "period"),
                "SELF_SIMILAR": self.self_similar,
                "NEIGHBOR": self.neighbors,
            },
        )


@dataclass
class Findings(_Tables):
    """What `analyze` writes back: WORD_RESULTS for each word's `text`, and the DEPENDS_ON edges."""

    words: pd.DataFrame
    dependencies: pd.DataFrame

    def contents(self) -> Contents:
        return Contents(edges={"DEPENDS_ON": self.dependencies}, word_results=self.words)


@dataclass
class Senses(_Tables):
    """Sense nodes and their ATTESTED edges."""

    senses: pd.DataFrame
    attested: pd.DataFrame

    def contents(self) -> Contents:
        return Contents(
            {"Sense": self.senses}, {"HAS_SENSE": _between(self.senses, "word", "id"), "ATTESTED": self.attested}
        )


@dataclass
class Groups(_Tables):
    """Comparison nodes and their DIFFERS edges."""

    comparisons: pd.DataFrame
    differences: pd.DataFrame

    def contents(self) -> Contents:
        return Contents({"Comparison": self.comparisons}, {"DIFFERS": self.differences})


# The stages that are written on top of the layers, by role. Each gives every kind of edge that meets its labels.
RESULTS: dict[str, type[Findings | Senses | Groups]] = {"findings": Findings, "senses": Senses, "groups": Groups}

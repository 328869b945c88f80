"""The one interface to a study's graph. Nothing outside this package knows which database is behind it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from driftgraph.graphmodel.request import Address
from driftgraph.graphmodel.schema import Contents, Layers
from driftgraph.graphmodel.shipped import shipped_queries

_LINKS_A_PULL = 1_000_000
_NARROW = {"earlier": np.int16, "later": np.int16, "lag": np.int32}


class Graph(ABC):
    """One study in one database. `$study` is bound in every query."""

    study: str

    @abstractmethod
    def rows(self, cypher: str, **parameters: Any) -> list[dict[str, Any]]:
        """Run one of driftgraph's own queries."""

    @abstractmethod
    def columns(self, match: str, expressions: Mapping[str, str], **parameters: Any) -> dict[str, np.ndarray]:
        """Pull many values at once, in no set order. Only floating-point values may be missing."""

    @abstractmethod
    def load(self, layers: Layers) -> None:
        """Fill a graph that is still empty."""

    @abstractmethod
    def write(self, contents: Contents, version: str) -> None:
        """Replace the labels, edges and properties that `contents` names, and record `version`, all at once."""

    @abstractmethod
    def address(self) -> Address:
        """What another process needs to open this graph."""

    @abstractmethod
    def close(self) -> None: ...

    def shipped(self, name: str, **parameters: Any) -> list[dict[str, Any]]:
        return self.rows(shipped_queries()[name], **parameters)

    def links(self) -> pd.DataFrame:
        """Every TISS edge, in order of word and periods."""
        match = "MATCH (w:Word {study: $study})-[:HAS_STATE]->(a:State)-[e:SELF_SIMILAR]->(b:State)"
        wanted = {"word": "w.text", "core": "w.core", "earlier": "a.period", "later": "b.period"}
        wanted |= {name: f"e.{name}" for name in ("lag", "raw", "corrected")}
        (size,) = self.rows(
            "MATCH (w:Word {study: $study})-[:HAS_STATE]->(s:State) WITH w, count(s) AS n RETURN sum(n * n) AS n"
        )
        bands = int(size["n"]) // (2 * _LINKS_A_PULL) + 1
        pulls = (
            self.columns(f"{match} WHERE a.id % $bands = $band", wanted, bands=bands, band=at) for at in range(bands)
        )
        links = pd.concat(pd.DataFrame(pull).astype(_NARROW) for pull in pulls)
        return links.sort_values(["word", "earlier", "later"], ignore_index=True)

    def core_vectors(self, periods: int) -> tuple[np.ndarray, np.ndarray]:
        """The core words in alphabetical order, and their vectors as [period, word, dimension]."""
        match = (
            "MATCH (w:Word {study: $study})-[:HAS_STATE]->(s:State)-[:IN_PERIOD]->"
            "(:Period {study: $study, ordinal: $period}) WHERE w.core"
        )
        pulled = [self.columns(match, {"word": "s.word", "vector": "s.vector"}, period=p) for p in range(periods)]
        vectors = [period["vector"][np.argsort(period["word"])].astype(np.float32) for period in pulled]
        return np.sort(pulled[0]["word"]), np.stack(vectors)

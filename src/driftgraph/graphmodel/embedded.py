"""The embedded side: a Ladybug file in the study's folder.

A reader beside a writer would see partial data, so a file is changed only as a copy that nobody else has open.
"""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import ladybug
import numpy as np
import pandas as pd
import pyarrow as pa

from driftgraph.errors import DatabaseError
from driftgraph.graphmodel import ladybug_files
from driftgraph.graphmodel.schema import EDGES, NODES, WORD_RESULTS, Findings, Layers, Senses
from driftgraph.graphmodel.store import Graph
from driftgraph.parallel import cores

_ARROW_TYPES = {"INT64": pa.int64(), "DOUBLE": pa.float64(), "STRING": pa.string(), "BOOL": pa.bool_()}
_MEMORY = 1 << 30
_SAMPLE_STEP = 4099


def _declare(properties: Mapping[str, str]) -> str:
    return "".join(f", {name} {kind}" for name, kind in properties.items())


def _key(label: str) -> str:
    return next(iter(NODES[label]))


def _key_type(label: str) -> str:
    return next(iter(NODES[label].values()))


def _arrow(table: pd.DataFrame, kinds: Mapping[str, str]) -> dict[str, pa.Array]:
    return {
        name: pa.array(table[name], from_pandas=True).cast(_ARROW_TYPES[kind])
        if name in table
        else pa.nulls(len(table), _ARROW_TYPES[kind])
        for name, kind in kinds.items()
        if kind in _ARROW_TYPES
    }


class EmbeddedGraph(Graph):
    def __init__(self, path: Path, study: str, read_only: bool = True) -> None:
        self.path, self.study = path, study
        self._open(read_only)

    def _open(self, read_only: bool) -> None:
        self._local = threading.local()
        try:
            self._database = ladybug_files.open_database(self.path, read_only, cores(), _MEMORY)
        except RuntimeError as error:
            raise DatabaseError(
                f"{self.path} cannot be opened ({error}). Run `driftgraph analyze` to rebuild it."
            ) from error

    def _run(self, cypher: str, **parameters: Any) -> Any:
        try:
            if not hasattr(self._local, "connection"):
                self._local.connection = ladybug.Connection(self._database)
            return ladybug_files.execute(self._local.connection, cypher, {"study": self.study, **parameters})
        except RuntimeError as error:
            raise DatabaseError(f"The graph {self.path} failed: {error}. Check that the disk has room.") from error

    def rows(self, cypher: str, **parameters: Any) -> list[dict[str, Any]]:
        return self._run(cypher, **parameters).rows_as_dict().get_all()

    def table(self, cypher: str, **parameters: Any) -> pd.DataFrame:
        return self._run(cypher, **parameters).get_as_arrow(1 << 16).to_pandas()

    def columns(self, match: str, expressions: Mapping[str, str], **parameters: Any) -> dict[str, np.ndarray]:
        returned = ", ".join(f"{expression} AS {name}" for name, expression in expressions.items())
        table = self._run(f"{match} RETURN {returned}", **parameters).get_as_arrow(1 << 16)
        return {
            name: column.combine_chunks().flatten().to_numpy().reshape(len(column), -1)
            if pa.types.is_list(column.type)
            else column.to_numpy()
            for name, column in zip(expressions, table.columns, strict=True)
        }

    def _add_nodes(self, label: str, table: pd.DataFrame, **more: pa.Array) -> None:
        properties = NODES[label] | (WORD_RESULTS if label == "Word" else {})
        self._run(
            f"CREATE NODE TABLE {label}(study STRING{_declare(properties)}, PRIMARY KEY({next(iter(properties))}))"
        )
        if len(table):
            rows = pa.table({"study": pa.repeat(self.study, len(table)), **_arrow(table, properties), **more})
            self._run(f"COPY {label} FROM $rows", rows=rows)

    def _add_edges(self, kind: str, table: pd.DataFrame) -> None:
        """COPY the edges, after a thin sample of them is added by CREATE.

        Where no edge is waiting in memory, Ladybug 0.17 cuts a column of floats into segments by compressing it
        anew after every 64 values, which takes 40 times as long. The sample reaches every large group of nodes.
        """
        source, target, properties = EDGES[kind]
        self._run(f"CREATE REL TABLE {kind}(FROM {source} TO {target}{_declare(properties)})")
        if not len(table):
            return
        rows = pa.table(_arrow(table, {"source": _key_type(source), "target": _key_type(target), **properties}))
        if "DOUBLE" in properties.values() and len(rows) > _SAMPLE_STEP:
            sampled = np.arange(len(rows)) % _SAMPLE_STEP == 0
            values = ", ".join(f"{name}: {name}" for name in properties)
            self._run(
                f"LOAD FROM $rows MATCH (a:{source} {{{_key(source)}: source}}) "
                f"WITH * MATCH (b:{target} {{{_key(target)}: target}}) CREATE (a)-[:{kind} {{{values}}}]->(b)",
                rows=rows.filter(sampled),
            )
            rows = rows.filter(~sampled)
        self._run(f"COPY {kind} FROM $rows", rows=rows)

    def load(self, layers: Layers) -> None:
        states, vectors = layers.states, layers.vectors
        offsets = np.arange(0, vectors.size + 1, vectors.shape[1], dtype=np.int32)
        self._add_nodes("Period", layers.periods)
        self._add_nodes("Word", layers.words)
        self._add_nodes("State", states, vector=pa.ListArray.from_arrays(offsets, vectors.ravel()))
        self._add_edges("HAS_STATE", pd.DataFrame({"source": states["word"], "target": states["id"]}))
        self._add_edges("IN_PERIOD", pd.DataFrame({"source": states["id"], "target": states["period"]}))
        self._add_edges("SELF_SIMILAR", layers.self_similar)
        self._add_edges("NEIGHBOR", layers.neighbors)
        self._add_nodes("Sense", pd.DataFrame())
        for kind in ("DEPENDS_ON", "HAS_SENSE", "ATTESTED"):
            self._add_edges(kind, pd.DataFrame())
        # Ladybug keeps the loaded tables and its full buffers in memory until it is closed.
        self._run("CHECKPOINT")
        self.close()
        self._open(read_only=False)

    def write(self, findings: Findings | None, senses: Senses | None, version: str) -> None:
        # Dropping a table is far quicker than deleting its rows.
        if findings is not None:
            rows = pa.table(_arrow(findings.words, {"text": "STRING", **WORD_RESULTS}))
            assignments = ", ".join(f"w.{name} = {name}" for name in WORD_RESULTS)
            self._run(f"LOAD FROM $rows MATCH (w:Word {{text: text}}) SET {assignments}", rows=rows)
            self._run("DROP TABLE DEPENDS_ON")
            self._add_edges("DEPENDS_ON", findings.dependencies)
        if senses is not None:
            for table in ("ATTESTED", "HAS_SENSE", "Sense"):
                self._run(f"DROP TABLE {table}")
            self._add_nodes("Sense", senses.senses)
            self._add_edges("HAS_SENSE", senses.senses.rename(columns={"word": "source", "id": "target"}))
            self._add_edges("ATTESTED", senses.attested)
        self._run("CHECKPOINT")

    def address(self) -> dict[str, str]:
        return {"path": str(self.path.resolve()), "study": self.study}

    def close(self) -> None:
        self._database.close()

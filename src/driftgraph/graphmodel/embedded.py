"""The embedded side: a Ladybug file in the study's folder.

A reader beside a writer would see partial data, so a file is changed only as a copy that nobody else has open.
"""

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

import ladybug
import numpy as np
import pandas as pd
import pyarrow as pa

from driftgraph.errors import DatabaseError, OutOfMemoryError
from driftgraph.graphmodel import ladybug_files
from driftgraph.graphmodel.cypher_text import bound
from driftgraph.graphmodel.request import Address
from driftgraph.graphmodel.schema import EDGES, NODES, VECTOR, WORD_RESULTS, Contents, Layers, key_of
from driftgraph.graphmodel.store import Graph
from driftgraph.memory import is_out_of_memory, out_of_memory
from driftgraph.parallel import cores

_ARROW_TYPES = {"INT64": pa.int64(), "DOUBLE": pa.float64(), "STRING": pa.string(), "BOOL": pa.bool_()}
_MEMORY = 1 << 30
_BYTES_A_ROW = 250  # while its table is being written, and several times what it then takes on disk
_LEAST_GROWTH = 200 << 20
_SAMPLE_STEP = 4099
_MANY_EDGES = 2_000_000


def _declare(properties: Mapping[str, str]) -> str:
    return "".join(f", {name} {kind}" for name, kind in properties.items())


def _key_type(label: str) -> str:
    return NODES[label][key_of(label)]


def _arrow(table: pd.DataFrame, kinds: Mapping[str, str], vectors: np.ndarray | None = None) -> pa.Table:
    def column(name: str, kind: str) -> pa.Array:
        if kind == VECTOR and vectors is not None:
            offsets = np.arange(0, vectors.size + 1, vectors.shape[1], dtype=np.int32)
            return pa.ListArray.from_arrays(offsets, vectors.ravel())
        if name not in table:
            return pa.nulls(len(table), _ARROW_TYPES[kind])
        return pa.array(table[name], from_pandas=True).cast(_ARROW_TYPES[kind])

    return pa.table({name: column(name, kind) for name, kind in kinds.items()})


class EmbeddedGraph(Graph):
    def __init__(self, path: Path, study: str, read_only: bool = True) -> None:
        self.path, self.study = path, study
        self._running, self._idle = 0, threading.Condition()
        self._open(read_only)

    def _open(self, read_only: bool, memory: int = _MEMORY, growth: int = 0) -> None:
        self._room = memory, growth
        try:
            self._database = ladybug_files.open_database(self.path, read_only, cores(), memory, growth)
        except RuntimeError as error:
            raise DatabaseError(
                f"{self.path} cannot be opened ({error}). Run `driftgraph analyze` to rebuild it."
            ) from error

    @contextmanager
    def _result(self, cypher: str, parameters: Mapping[str, Any]) -> Iterator[Any]:
        """A result lies in the database's memory, so `close` waits until the block has read it."""
        with self._idle:
            self._running += 1
        try:
            # A connection keeps the plan of every query with parameters (LadybugDB/ladybug#849), so each has its own.
            with ladybug.Connection(self._database) as connection:  # closing it frees its results too
                yield connection.execute(cypher, bound(cypher, {"study": self.study, **parameters}))
        except RuntimeError as error:
            if is_out_of_memory(error):
                raise OutOfMemoryError(f"The graph failed. {out_of_memory()}") from error
            remedy = "" if self._database.read_only else " Check that the disk has room."
            raise DatabaseError(f"The graph {self.path} failed: {str(error).rstrip('.')}.{remedy}") from error
        finally:
            with self._idle:
                self._running -= 1
                self._idle.notify_all()

    def _run(self, cypher: str, **parameters: Any) -> None:
        with self._result(cypher, parameters):
            pass

    def rows(self, cypher: str, **parameters: Any) -> list[dict[str, Any]]:
        with self._result(cypher, parameters) as result:
            rows = result.rows_as_dict().get_all()
        # Ladybug gives a sum of integers as a Decimal.
        return [{name: int(cell) if isinstance(cell, Decimal) else cell for name, cell in row.items()} for row in rows]

    def columns(self, match: str, expressions: Mapping[str, str], **parameters: Any) -> dict[str, np.ndarray]:
        returned = ", ".join(f"{expression} AS {name}" for name, expression in expressions.items())
        with self._result(f"{match} RETURN {returned}", parameters) as result:
            table = result.get_as_arrow(1 << 16)
        return {
            name: column.combine_chunks().flatten().to_numpy().reshape(len(column), -1)
            if pa.types.is_list(column.type)
            else column.to_numpy()
            for name, column in zip(expressions, table.columns, strict=True)
        }

    def _add_nodes(self, label: str, table: pd.DataFrame, vectors: np.ndarray | None = None) -> None:
        properties = NODES[label] | (WORD_RESULTS if label == "Word" else {})
        self._run(f"CREATE NODE TABLE {label}(study STRING{_declare(properties)}, PRIMARY KEY({key_of(label)}))")
        if len(table):
            rows = _arrow(table, properties, vectors).add_column(0, "study", pa.repeat(self.study, len(table)))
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
        kinds = {"source": _key_type(source), "target": _key_type(target), **properties}
        if len(table) > _MANY_EDGES:
            self._reopen(*self._room)
        if "DOUBLE" in properties.values() and len(table) > _SAMPLE_STEP:
            sampled = np.arange(len(table)) % _SAMPLE_STEP == 0
            values = ", ".join(f"{name}: {name}" for name in properties)
            self._run(
                f"LOAD FROM $rows MATCH (a:{source} {{{key_of(source)}: source}}) "
                f"WITH * MATCH (b:{target} {{{key_of(target)}: target}}) CREATE (a)-[:{kind} {{{values}}}]->(b)",
                rows=_arrow(table[sampled], kinds),
            )
            table = table[~sampled]
        self._run(f"COPY {kind} FROM $rows", rows=_arrow(table, kinds))

    def _reopen(self, memory: int = _MEMORY, growth: int = 0) -> None:
        """Only closing frees the memory that Ladybug has used."""
        self.close()
        self._open(False, memory, growth)

    @contextmanager
    def _writing(self, contents: Contents) -> Iterator[None]:
        """Give Ladybug memory for the largest table of edges, and let its file grow by all the tables."""
        rows = sum(map(len, (*contents.nodes.values(), *contents.edges.values())))
        growth = _LEAST_GROWTH + _BYTES_A_ROW * rows + 2 * sum(each.nbytes for each in contents.vectors.values())
        self._reopen(_MEMORY + _BYTES_A_ROW * max(map(len, contents.edges.values()), default=0), growth)
        yield
        self._run("CHECKPOINT")
        self._reopen()

    def _add(self, contents: Contents, labels: Iterable[str], kinds: Iterable[str]) -> None:
        for label in labels:
            self._add_nodes(label, contents.nodes.get(label, pd.DataFrame()), contents.vectors.get(label))
        for kind in kinds:
            self._add_edges(kind, contents.edges.get(kind, pd.DataFrame()))

    def load(self, layers: Layers) -> None:
        contents = layers.contents()
        with self._writing(contents):
            self._add(contents, NODES, EDGES)

    def write(self, contents: Contents, version: str) -> None:
        with self._writing(contents):
            if contents.word_results is not None:
                rows = _arrow(contents.word_results, {"text": "STRING", **WORD_RESULTS})
                assignments = ", ".join(f"w.{name} = {name}" for name in WORD_RESULTS)
                self._run(f"LOAD FROM $rows MATCH (w:Word {{text: text}}) SET {assignments}", rows=rows)
            # Dropping a table is far quicker than deleting its rows.
            for name in (*contents.edges, *contents.nodes):
                self._run(f"DROP TABLE {name}")
            self._add(contents, contents.nodes, contents.edges)

    def address(self) -> Address:
        return Address(self.study, path=str(self.path.resolve()))

    def close(self) -> None:
        with self._idle:
            self._idle.wait_for(lambda: not self._running)
            self._database.close()

"""The Neo4j side: one study among others in a server."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from driftgraph.graphmodel.cypher_text import bound
from driftgraph.graphmodel.neo4j_driver import Connection, Transaction, check_version, rows_of
from driftgraph.graphmodel.neo4j_writer import Writer
from driftgraph.graphmodel.request import Address
from driftgraph.graphmodel.schema import Contents, Layers
from driftgraph.graphmodel.store import Graph


class Neo4jGraph(Graph):
    """Answers only while the server holds `version`. A graph with none is a draft, which nobody else reads."""

    def __init__(self, connection: Connection, study: str, version: str | None) -> None:
        self.connection, self.study, self.version = connection, study, version

    def rows(self, cypher: str, **parameters: Any) -> list[dict[str, Any]]:
        def work(transaction: Transaction) -> list[dict[str, Any]]:
            rows = rows_of(transaction, cypher, **bound(cypher, {"study": self.study, **parameters}))
            if self.version:
                check_version(transaction, self.study, self.version)
            return rows

        return self.connection.read(work)

    def columns(self, match: str, expressions: Mapping[str, str], **parameters: Any) -> dict[str, np.ndarray]:
        # collect() would skip a null, and so shift its column.
        returned = ", ".join(f"collect(coalesce({value}, 0.0 / 0.0)) AS {name}" for name, value in expressions.items())
        (row,) = self.rows(f"{match} RETURN {returned}", **parameters)
        return {
            name: np.array(cells, object if cells and isinstance(cells[0], str) else None)
            for name, cells in row.items()
        }

    def load(self, layers: Layers) -> None:
        Writer(self.connection.run, self.study).load(layers)

    def write(self, contents: Contents, version: str) -> None:
        if self.version is None:  # a draft is spared the memory of one large transaction
            Writer(self.connection.run, self.study).write(contents, version)
            return

        def work(transaction: Transaction) -> None:
            check_version(transaction, self.study, self.version)
            Writer(partial(rows_of, transaction), self.study).write(contents, version)

        self.connection.write(work)
        self.version = version

    def address(self) -> Address:
        return Address(self.study, uri=self.connection.uri, version=self.version, bookmarks=self.connection.bookmarks)

    def close(self) -> None:
        self.connection.close()

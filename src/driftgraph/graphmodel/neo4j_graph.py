"""The Neo4j side: one study among others in a server."""

from collections.abc import Mapping
from typing import Any

import neo4j
import numpy as np
import pandas as pd

from driftgraph.graphmodel.neo4j_driver import explained
from driftgraph.graphmodel.schema import EDGES, NODES, WORD_RESULTS, Findings, Layers, Senses
from driftgraph.graphmodel.store import Graph
from driftgraph.parallel import slices, thread_map

_EDGES_A_TRANSACTION = 25_000
_NODES_A_TRANSACTION = 10_000


def _lists(table: pd.DataFrame, names: Mapping[str, str]) -> dict[str, list[Any]]:
    """Columns as lists, which Bolt carries far more cheaply than a map for each row."""
    columns = {name: table[name] if name in table else pd.Series(None, table.index, object) for name in names}
    return {
        name: (column.astype(object).where(column.notna(), None) if column.hasnans else column).tolist()
        for name, column in columns.items()
    }


def _assign(names: Mapping[str, str]) -> str:
    return ", ".join(f"{name}: ${name}[i]" for name in names)


def _node(label: str) -> str:
    return f"(n:{label} {{study: $study, {_assign(NODES[label])}}})"


def _each(column: str) -> str:
    return f"UNWIND range(0, size(${column}) - 1) AS i"


def _edge_query(kind: str, table: pd.DataFrame, element_ids: pd.Series) -> tuple[str, dict[str, Any]]:
    """Look each node up once, by its element id, and address it by position from then on."""
    positions, keys = pd.factorize(pd.concat([table["source"], table["target"]]), sort=True)
    properties = EDGES[kind][2]
    cypher = (
        "UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id WITH collect(n) AS nodes "
        f"{_each('source')} WITH nodes[$source[i]] AS a, nodes[$target[i]] AS b, i "
        f"CREATE (a)-[:{kind} {{{_assign(properties)}}}]->(b)"
    )
    ends = {"source": positions[: len(table)].tolist(), "target": positions[len(table) :].tolist()}
    return cypher, {"ids": element_ids.loc[keys].tolist(), **ends, **_lists(table, properties)}


class Neo4jGraph(Graph):
    def __init__(self, driver: neo4j.Driver, uri: str, study: str, is_draft: bool = False) -> None:
        self.driver, self.uri, self.study, self.is_draft = driver, uri, study, is_draft

    def rows(self, cypher: str, **parameters: Any) -> list[dict[str, Any]]:
        with explained(self.uri), self.driver.session() as session:
            return [dict(record) for record in session.run(cypher, {"study": self.study, **parameters})]

    def transact(self, statements: list[tuple[str, dict[str, Any]]]) -> None:
        """Run the statements as one transaction, again if it meets a deadlock."""

        def work(transaction: neo4j.ManagedTransaction) -> None:
            for cypher, parameters in statements:
                transaction.run(cypher, {"study": self.study, **parameters}).consume()

        with explained(self.uri), self.driver.session() as session:
            session.execute_write(work)

    def columns(self, match: str, expressions: Mapping[str, str], **parameters: Any) -> dict[str, np.ndarray]:
        # collect() would skip a null, and so shift its column.
        returned = ", ".join(f"collect(coalesce({value}, 0.0 / 0.0)) AS {name}" for name, value in expressions.items())
        (row,) = self.rows(f"{match} RETURN {returned}", **parameters)
        return {
            name: np.array(cells, object if cells and isinstance(cells[0], str) else None)
            for name, cells in row.items()
        }

    def _add_nodes(self, label: str, table: pd.DataFrame, vectors: np.ndarray | None = None) -> pd.Series:
        """Create nodes, and return their element ids by key. These hold only while nobody deletes the nodes."""
        key = next(iter(NODES[label]))

        def create(part: slice) -> list[str]:
            columns = _lists(table[part], NODES[label]) | (
                {} if vectors is None else {"vector": vectors[part].tolist()}
            )
            return self.rows(f"{_each(key)} CREATE {_node(label)} RETURN collect(elementId(n)) AS ids", **columns)[0][
                "ids"
            ]

        ids = [each for part in thread_map(create, slices(len(table), _NODES_A_TRANSACTION // 2)) for each in part]
        return pd.Series(ids, table[key], object)

    def load(self, layers: Layers) -> None:
        states = layers.states
        periods = self._add_nodes("Period", layers.periods)
        words = self._add_nodes("Word", layers.words)
        state_ids = self._add_nodes("State", states, layers.vectors)
        # Integer keys for all three labels, so that one lookup serves any edge.
        ids = pd.Series([*state_ids, *words, *periods], dtype=object)
        word_of = words.index.get_indexer(states["word"])
        period_of = states["period"].to_numpy()
        has_state = pd.DataFrame({"source": len(states) + word_of, "target": states["id"]})
        in_period = pd.DataFrame({"source": states["id"], "target": len(states) + len(words) + period_of})

        def add_edges(tables: dict[str, pd.DataFrame]) -> None:
            for kind, table in tables.items():
                for part in slices(len(table), _EDGES_A_TRANSACTION):
                    self.transact([_edge_query(kind, table[part], ids)])

        # Threads never share a node, and so seldom wait for a lock: first each takes words, then periods.
        bands = max(4, len(layers.self_similar) // _EDGES_A_TRANSACTION)
        band_of = word_of * bands // len(words)
        link_band = band_of[layers.self_similar["source"]]
        neighbor_period = period_of[layers.neighbors["source"]]
        by_words = (
            {"HAS_STATE": has_state[band_of == band], "SELF_SIMILAR": layers.self_similar[link_band == band]}
            for band in range(bands)
        )
        by_period = (
            {"IN_PERIOD": in_period[period_of == period], "NEIGHBOR": layers.neighbors[neighbor_period == period]}
            for period in range(len(periods))
        )
        for jobs in (by_words, by_period):
            list(thread_map(add_edges, jobs))

    def write(self, findings: Findings | None, senses: Senses | None, version: str) -> None:
        statements: list[tuple[str, dict[str, Any]]] = []
        if findings is not None:
            found = self.columns("MATCH (w:Word {study: $study})", {"text": "w.text", "id": "elementId(w)"})
            ids, edges = pd.Series(found["id"], found["text"]), findings.dependencies
            statements += [
                (
                    f"{_each('text')} MATCH (w:Word {{study: $study, text: $text[i]}}) "
                    f"SET w += {{{_assign(WORD_RESULTS)}}}",
                    _lists(findings.words, {"text": "STRING", **WORD_RESULTS}),
                ),
                ("MATCH (:Word {study: $study})-[e:DEPENDS_ON]->() DELETE e", {}),
                *(_edge_query("DEPENDS_ON", edges[part], ids) for part in slices(len(edges), _EDGES_A_TRANSACTION)),
            ]
        if senses is not None:
            attested = EDGES["ATTESTED"][2]
            statements += [
                ("MATCH (n:Sense {study: $study}) DETACH DELETE n", {}),
                (
                    f"{_each('id')} MATCH (w:Word {{study: $study, text: $word[i]}}) "
                    f"CREATE (w)-[:HAS_SENSE]->{_node('Sense')}",
                    _lists(senses.senses, NODES["Sense"]),
                ),
                (
                    f"{_each('source')} MATCH (n:Sense {{study: $study, id: $source[i]}}), "
                    "(p:Period {study: $study, ordinal: $target[i]}) "
                    f"CREATE (n)-[:ATTESTED {{{_assign(attested)}}}]->(p)",
                    _lists(senses.attested, {"source": "INT64", "target": "INT64", **attested}),
                ),
            ]
        statements.append(("MATCH (s:Study {study: $study}) SET s.version = $version", {"version": version}))
        # Nobody reads a draft, so it is spared the memory of one large transaction.
        for together in ([statement] for statement in statements) if self.is_draft else [statements]:
            self.transact(together)

    def address(self) -> dict[str, str]:
        return {"uri": self.uri, "study": self.study}

    def close(self) -> None:
        self.driver.close()

"""Tables into Neo4j, in few and cheap statements."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from driftgraph.errors import DatabaseError
from driftgraph.graphmodel.schema import EDGES, NODES, VECTOR, WORD_RESULTS, Contents, Layers, key_of
from driftgraph.parallel import slices, thread_map

# What the server's heap must hold at once. It has nothing to do with this machine's cores.
TRANSACTIONS_AT_ONCE = 3
DEADLOCK = "Neo.TransientError.Transaction.DeadlockDetected"
_EDGES_A_STATEMENT = 10_000
_NODES_A_STATEMENT = 1_000

# Runs a statement with its parameters, and gives its rows.
Run = Callable[..., list[dict[str, Any]]]
_side_by_side = partial(thread_map, threads=TRANSACTIONS_AT_ONCE)


def _lists(table: pd.DataFrame, names: Iterable[str]) -> dict[str, list[Any]]:
    """Columns as lists, which Bolt carries far more cheaply than a map for each row."""
    columns = {name: table[name] if name in table else pd.Series(None, table.index, object) for name in names}
    return {
        name: (column.astype(object).where(column.notna(), None) if column.hasnans else column).tolist()
        for name, column in columns.items()
    }


def _assign(names: Mapping[str, str]) -> str:
    return ", ".join(f"{name}: ${name}[i]" for name in names)


def _each(column: str) -> str:
    return f"UNWIND range(0, size(${column}) - 1) AS i"


class Writer:
    """Writes one study through `run`. It keeps nodes' element ids, which hold only while nobody deletes the nodes."""

    def __init__(self, run: Run, study: str) -> None:
        self._run, self._study = run, study
        self._element_ids: dict[str, pd.Series] = {}

    def _ids(self, label: str) -> pd.Series:
        """The element ids of a label's nodes, by key."""
        if label not in self._element_ids:
            (found,) = self._run(
                f"MATCH (n:{label} {{study: $study}}) "
                f"RETURN collect(n.{key_of(label)}) AS keys, collect(elementId(n)) AS ids",
                study=self._study,
            )
            self._element_ids[label] = pd.Series(found["ids"], found["keys"], object)
        return self._element_ids[label]

    def add_nodes(self, label: str, contents: Contents, spread: Callable[..., Iterable[list[str]]] = map) -> None:
        table, properties = contents.nodes[label], NODES[label]
        cypher = (
            f"{_each(key_of(label))} CREATE (n:{label} {{study: $study, {_assign(properties)}}}) "
            "RETURN collect(elementId(n)) AS ids"
        )

        def create(part: slice) -> list[str]:
            vectors = {
                name: contents.vectors[label][part].tolist() for name in properties if properties[name] == VECTOR
            }
            return self._run(cypher, study=self._study, **_lists(table[part], properties) | vectors)[0]["ids"]

        ids = [each for part in spread(create, slices(len(table), _NODES_A_STATEMENT)) for each in part]
        self._element_ids[label] = pd.Series(ids, table.get(key_of(label)), object)

    def add_edges(self, kind: str, table: pd.DataFrame) -> None:
        """Look each node up once, by its element id, and address it by position from then on."""
        source, target, properties = EDGES[kind]
        cypher = (
            "UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id WITH collect(n) AS nodes "
            f"{_each('source')} WITH nodes[$source[i]] AS a, nodes[$target[i]] AS b, i "
            f"CREATE (a)-[:{kind} {{{_assign(properties)}}}]->(b)"
        )
        for part in slices(len(table), _EDGES_A_STATEMENT):
            edges = table[part]
            ends = np.concatenate([self._ids(source).loc[edges["source"]], self._ids(target).loc[edges["target"]]])
            positions, ids = pd.factorize(ends)
            sources, targets = positions.reshape(2, -1).tolist()
            self._run(cypher, ids=ids.tolist(), source=sources, target=targets, **_lists(edges, properties))

    def load(self, layers: Layers) -> None:
        """Fill an empty study. `run` must make each statement a transaction, and serve several threads."""
        contents = layers.contents()
        for label in contents.nodes:
            self.add_nodes(label, contents, _side_by_side)
        edges = dict(contents.edges)
        # Threads never share a node, and so seldom wait for a lock: first each takes some words, then a period.
        bands = max(TRANSACTIONS_AT_ONCE, len(layers.self_similar) // _EDGES_A_STATEMENT)
        band = pd.Index(layers.words["text"]).get_indexer(layers.states["word"]) * bands // len(layers.words)
        period = layers.states["period"].to_numpy()
        for share_of_state, state_ends in (
            (band, {"HAS_STATE": "target", "SELF_SIMILAR": "source"}),
            (period, {"IN_PERIOD": "source", "NEIGHBOR": "source"}),
        ):
            tables = {kind: edges.pop(kind) for kind in state_ends}
            shares = {kind: share_of_state[tables[kind][end]] for kind, end in state_ends.items()}
            jobs = (
                {kind: tables[kind][shares[kind] == share] for kind in tables} for share in np.unique(share_of_state)
            )
            for tables_left in chain(*_side_by_side(self._add_unless_deadlocked, jobs)):
                self._add_all_edges(tables_left)
        self._add_all_edges(edges)

    def _add_unless_deadlocked(self, tables: Mapping[str, pd.DataFrame]) -> list[dict[str, pd.DataFrame]]:
        """Return the edges that kept losing a deadlock, to be added when no other transaction runs.

        A new edge locks older edges of its nodes, and those lead to other threads' nodes.
        """
        left = []
        for kind, table in tables.items():
            for part in slices(len(table), _EDGES_A_STATEMENT):
                try:
                    self.add_edges(kind, table[part])
                except DatabaseError as error:
                    if error.code != DEADLOCK:
                        raise
                    left.append({kind: table[part]})
        return left

    def _add_all_edges(self, tables: Mapping[str, pd.DataFrame]) -> None:
        for kind, table in tables.items():
            self.add_edges(kind, table)

    def write(self, contents: Contents, version: str) -> None:
        study = self._study
        if contents.word_results is not None:
            self._run(
                f"{_each('text')} MATCH (w:Word {{study: $study, text: $text[i]}}) "
                f"SET w += {{{_assign(WORD_RESULTS)}}}",
                study=study,
                **_lists(contents.word_results, ["text", *WORD_RESULTS]),
            )
        for kind in contents.edges:
            self._run(f"MATCH (:{EDGES[kind][0]} {{study: $study}})-[e:{kind}]->() DELETE e", study=study)
        for label in contents.nodes:
            self._run(f"MATCH (n:{label} {{study: $study}}) DETACH DELETE n", study=study)
            self.add_nodes(label, contents)
        self._add_all_edges(contents.edges)
        self._run(
            "MATCH (s:Study {study: $study}) SET s.version = $version, s.written = datetime()",
            study=study,
            version=version,
        )

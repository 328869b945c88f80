"""Studies side by side in one Neo4j database, each replaced all at once or not at all.

A study is loaded under a draft name and switched in by one transaction. A (:Study) node says whose each name is,
so that another folder of the same name gets a name of its own, and leftovers can be found and removed.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal
from uuid import uuid4

from driftgraph.errors import DatabaseError
from driftgraph.graphmodel.neo4j_driver import Connection, Transaction
from driftgraph.graphmodel.neo4j_graph import Neo4jGraph
from driftgraph.graphmodel.schema import EDGES, NODES, key_of
from driftgraph.parallel import slices

# What is unique within a study, where that is not the label's key. Queries find states by word.
_UNIQUE = {"Study": (), "State": ("word", "period")}
_DELETED_AT_ONCE, _RENAMED_AT_ONCE = 1000, 30_000
OUT_OF_MEMORY = (
    "Neo.TransientError.General.MemoryPoolOutOfMemoryError",
    "Neo.TransientError.General.TransactionMemoryLimit",
    "Neo.ClientError.General.TransactionOutOfMemoryError",
)


@dataclass(frozen=True)
class Owner:
    """Who loaded a study: the id in its manifest, and where its folder then was.

    `inode` is the folder's number on its disk, which renaming keeps and copying does not.
    Release 0.1 recorded only an id, which was a digest of host and folder.
    """

    id: str
    host: str | None = None
    folder: str | None = None
    inode: str | None = None


@dataclass(frozen=True)
class Record:
    """A (:Study) node. `layers` names the stage that was loaded, and `version` the whole with its results."""

    name: str
    owner: Owner
    state: Literal["live", "draft", "retired"]
    layers: str | None = None
    version: str | None = None
    written: datetime | None = None


def _record(node: dict[str, Any]) -> Record:
    return Record(
        node["study"],
        Owner(node.get("owner", ""), node.get("host"), node.get("folder"), node.get("inode")),
        "live" if node.get("live") else "retired" if node.get("retired") else "draft",
        node.get("layers"),
        node.get("version"),
        node["written"].to_native() if "written" in node else None,
    )


def _properties(owner: Owner) -> dict[str, str | None]:
    return {"owner": owner.id, "host": owner.host, "folder": owner.folder, "inode": owner.inode}


def _aside(name: str) -> str:
    return f"{name}~{uuid4().hex[:8]}"


@dataclass(frozen=True)
class _Move:
    """A study gets another name, and its record these `flags`."""

    record: Record
    name: str
    flags: dict[str, bool]

    @classmethod
    def aside(cls, record: Record) -> "_Move":
        return cls(record, _aside(record.name), {"live": False, "retired": True})

    def _locked(self, transaction: Transaction, **changes: object) -> dict[str, Any]:
        """Change the study's record, and return it as it was."""
        # Setting a property takes the node's lock, so what is checked next cannot change.
        found = transaction.run(
            "MATCH (s:Study {study: $old}) SET s.study = s.study "
            "WITH s, properties(s) AS before SET s += $changes RETURN before",
            old=self.record.name,
            changes=changes,
        ).value()
        if [_record(node).owner for node in found] != [self.record.owner]:
            raise DatabaseError(f"Another command changed the study {self.record.name!r} in Neo4j. Run this one again.")
        return found[0]

    def at_once(self, transaction: Transaction) -> None:
        self._locked(transaction, **self.flags)
        for label in ("Study", *NODES):
            cypher = f"MATCH (n:{label} {{study: $old}}) SET n.study = $new"
            transaction.run(cypher, old=self.record.name, new=self.name).consume()

    def in_steps(self, connection: Connection) -> None:
        """Meanwhile both names are drafts, which no reader finds and the next load removes if this is cut off."""
        names = {"old": self.record.name, "new": self.name}

        def begin(transaction: Transaction) -> dict[str, Any]:
            cypher = "CREATE (s:Study {study: $new, live: false}) SET s += $owner"
            transaction.run(cypher, names, owner=_properties(self.record.owner)).consume()
            return self._locked(transaction, live=False, version=None)

        moved = connection.write(begin) | self.flags | {"study": self.name}
        for label in NODES:
            step = f"MATCH (n:{label} {{study: $old}}) WITH n LIMIT $most SET n.study = $new RETURN count(n) AS n"
            while connection.run(step, most=_RENAMED_AT_ONCE, **names)[0]["n"]:
                pass
        end = "MATCH (old:Study {study: $old}), (new:Study {study: $new}) DELETE old SET new = $moved"
        connection.run(end, moved=moved, **names)


class Neo4jServer:
    def __init__(self, uri: str) -> None:
        self.connection = Connection(uri)

    def close(self) -> None:
        self.connection.close()

    def records(self) -> dict[str, Record]:
        """Every study, draft and leftover, by name. Others' nodes that happen to have the label are left out."""
        rows = self.connection.run(
            "MATCH (s:Study) WHERE s.study IS NOT NULL AND s.owner IS NOT NULL "
            "RETURN properties(s) AS node ORDER BY s.study"
        )
        return {row["node"]["study"]: _record(row["node"]) for row in rows}

    def graph(self, record: Record) -> Neo4jGraph:
        return Neo4jGraph(self.connection, record.name, record.version)

    def count(self, record: Record, label: str) -> int:
        found = self.connection.run(f"MATCH (n:{label} {{study: $study}}) RETURN count(n) AS n", study=record.name)
        return found[0]["n"]

    def count_edges(self, record: Record, kind: str) -> int:
        cypher = f"MATCH (:{EDGES[kind][0]} {{study: $study}})-[e:{kind}]->() RETURN count(e) AS n"
        return self.connection.run(cypher, study=record.name)[0]["n"]

    def draft(self, name: str, owner: Owner, layers: str) -> Record:
        """An empty study that no reader finds, to be filled and then switched in as `name`."""
        for label in ("Study", *NODES):
            keys = _UNIQUE[label] if label in _UNIQUE else (key_of(label),)
            self.connection.run(
                f"CREATE CONSTRAINT driftgraph_{label.lower()} IF NOT EXISTS "
                f"FOR (n:{label}) REQUIRE ({', '.join(f'n.{key}' for key in ('study', *keys))}) IS UNIQUE"
            )
        draft = Record(_aside(name), owner, "draft", layers)
        self.connection.run(
            "CREATE (s:Study {study: $study, layers: $layers, live: false, written: datetime()}) SET s += $owner",
            study=draft.name,
            layers=layers,
            owner=_properties(owner),
        )
        return draft

    def claim(self, record: Record, owner: Owner) -> Record:
        """Record where a study's folder is now."""
        self.connection.run(
            "MATCH (s:Study {study: $study, owner: $before}) SET s += $owner",
            study=record.name,
            before=record.owner.id,
            owner=_properties(owner),
        )
        return replace(record, owner=owner)

    def _move(self, *moves: _Move) -> None:
        """All at once or, for a study that is too large for the server to rename in one transaction, in steps."""

        def all_at_once(transaction: Transaction) -> None:
            for move in moves:
                move.at_once(transaction)

        try:
            self.connection.write(all_at_once)
        except DatabaseError as error:
            if error.code not in OUT_OF_MEMORY:
                raise
            for move in moves:
                move.in_steps(self.connection)

    def switch(self, draft: Record, name: str, replacing: Record | None) -> None:
        """Retire the study that has the name, and give it to the draft.

        If another took the name meanwhile, the constraint on Study fails the whole transaction.
        """
        self._move(*([_Move.aside(replacing)] if replacing else []), _Move(draft, name, {"live": True}))

    def retire(self, record: Record) -> None:
        """Take a study from its readers and free its name."""
        self._move(_Move.aside(record))

    def retired(self, name: str) -> list[Record]:
        """What was retired under this name, and is not yet wholly deleted."""
        records = self.records().values()
        return [each for each in records if each.state == "retired" and each.name.rpartition("~")[0] == name]

    def purge(self, record: Record, advance: Callable[[float], None] = lambda share: None) -> None:
        """Delete a draft or a retired study, in small steps that can be resumed. `advance` is given shares of 1."""
        # Later labels first, so that no period is deleted with all its states' edges in one transaction.
        found = [
            self.connection.run(
                f"MATCH (n:{label} {{study: $study}}) RETURN collect(elementId(n)) AS ids", study=record.name
            )
            for label in (*reversed(NODES), "Study")
        ]
        ids = [each for rows in found for each in rows[0]["ids"]]
        for part in slices(len(ids), _DELETED_AT_ONCE):
            self.connection.run(
                "UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id AND n.study = $study DETACH DELETE n",
                ids=ids[part],
                study=record.name,
            )
            advance(len(ids[part]) / len(ids))

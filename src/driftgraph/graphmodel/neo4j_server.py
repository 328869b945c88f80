"""Studies side by side in one Neo4j database, each replaced all at once or not at all.

A study is loaded under a draft name and switched in by one transaction. A (:Study) node says who owns each
name, so that another folder of the same name gets a name of its own, and leftovers can be found and removed.
"""

from itertools import count
from uuid import uuid4

from driftgraph.graphmodel.neo4j_driver import connect
from driftgraph.graphmodel.neo4j_graph import Neo4jGraph
from driftgraph.graphmodel.schema import NODES

_UNIQUE = {"Study": (), "Period": ("ordinal",), "Word": ("text",), "State": ("word", "period"), "Sense": ("id",)}


class Neo4jServer:
    def __init__(self, uri: str, owner: str) -> None:
        self.uri, self.owner = uri, owner
        self._driver = connect(uri)
        self._any = self.graph("")

    def graph(self, study: str) -> Neo4jGraph:
        return Neo4jGraph(self._driver, self.uri, study)

    def close(self) -> None:
        self._driver.close()

    def versions(self, study: str) -> tuple[str | None, str | None]:
        """What the server holds under this name: the versions of its layers and of the whole."""
        rows = self.graph(study).rows("MATCH (s:Study {study: $study}) RETURN s.layers AS layers, s.version AS version")
        return (rows[0]["layers"], rows[0]["version"]) if rows else (None, None)

    def free_name(self, wanted: str) -> str:
        """`wanted`, or else `wanted-2` and so on: the first name that is this owner's or nobody's."""
        rows = self._any.rows("MATCH (s:Study) RETURN s.study AS study, s.owner AS owner")
        owners = {row["study"]: row["owner"] for row in rows}
        names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
        return next(name for name in names if owners.get(name, self.owner) == self.owner)

    def draft(self, study: str, layers: str) -> Neo4jGraph:
        for label, keys in _UNIQUE.items():
            properties = ", ".join(f"n.{key}" for key in ("study", *keys))
            self._any.rows(
                f"CREATE CONSTRAINT driftgraph_{label.lower()} IF NOT EXISTS "
                f"FOR (n:{label}) REQUIRE ({properties}) IS UNIQUE"
            )
        draft = Neo4jGraph(self._driver, self.uri, f"{study}~{uuid4().hex[:8]}", is_draft=True)
        draft.rows(
            "CREATE (:Study {study: $study, owner: $owner, layers: $layers, live: false})",
            owner=self.owner,
            layers=layers,
        )
        return draft

    def switch(self, draft: Neo4jGraph, study: str) -> None:
        """Retire this owner's `study`, if any, and give its name to the draft."""
        retired = {"old": study, "new": f"{study}~{uuid4().hex[:8]}", "live": False}
        promoted = {"old": draft.study, "new": study, "live": True}
        # If another owner took the name meanwhile, the constraint on Study fails the whole transaction.
        rename = "MATCH (s:Study {study: $old, owner: $owner}) SET s.study = $new, s.live = $live"
        self._any.transact(
            [
                (cypher, {**names, "owner": self.owner})
                for names in (retired, promoted)
                for cypher in (rename, *(f"MATCH (n:{label} {{study: $old}}) SET n.study = $new" for label in NODES))
            ]
        )

    def clean_up(self) -> None:
        """Delete this owner's retired studies and abandoned drafts, in steps that can be resumed."""
        found = "MATCH (s:Study {owner: $owner, live: false}) RETURN s.study AS study"
        for row in self._any.rows(found, owner=self.owner):
            for label in ("State", "Sense", "Word", "Period", "Study"):
                self.graph(row["study"]).rows(
                    f"MATCH (n:{label} {{study: $study}}) CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF 1000 ROWS"
                )

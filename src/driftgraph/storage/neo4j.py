"""Loading a study into Neo4j, so that folder and database change together or not at all."""

from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from pyarrow.parquet import read_metadata

from driftgraph.errors import DatabaseError
from driftgraph.graphmodel.neo4j_server import Neo4jServer, Owner, Record
from driftgraph.graphmodel.schema import RESULTS
from driftgraph.graphmodel.store import Graph
from driftgraph.progress import note, task
from driftgraph.storage.filling import Analyze, load_layers, write_results
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Database, Manifest
from driftgraph.storage.ownership import is_own, owner_of

EDGES_IN_PLACE = 1_000_000  # more would not fit one transaction in a 2 GB heap, so the study is loaded afresh
Plan = Literal["keep", "update", "reload"]


def _server(manifest: Manifest) -> Neo4jServer:
    return Neo4jServer(str(manifest.database.uri))


def _holding(server: Neo4jServer, manifest: Manifest) -> Record | None:
    """The record of this very version. Its content is then the manifest's, whichever copy of the folder loaded it."""
    record = server.records().get(manifest.database.study)
    return record if record and record.version == manifest.version else None


def holds(folder: Folder, manifest: Manifest) -> bool:
    """Whether the study's server has this version of it. It is an error if the server cannot be used."""
    with closing(_server(manifest)) as server:
        return _holding(server, manifest) is not None


def open_graph(folder: Folder, manifest: Manifest) -> Graph:
    server = _server(manifest)
    try:
        if record := _holding(server, manifest):
            return server.graph(record)
        raise DatabaseError(
            f"{server.connection} does not hold this version of {folder.path}. "
            f"Load it again with: driftgraph analyze {folder.quoted}"
        )
    except BaseException:
        server.close()
        raise


def plan(held: Record | None, wanted: Manifest, edges_to_write: int) -> Plan:
    """What brings the server from `held`, the folder's own study there, to `wanted`."""
    if held is None or held.layers != wanted.stages["layers"]:
        return "reload"
    if held.version == wanted.version:
        return "keep"
    # Findings cannot be taken off the words, so a study that lacks them is made afresh. One of a single period
    # never has any.
    may_lose_findings = "findings" not in wanted.stages and len(wanted.outline.periods) > 1
    return "reload" if may_lose_findings or edges_to_write > EDGES_IN_PLACE else "update"


def _free_name(wanted: str, records: Mapping[str, Record], own: Callable[[Record], bool]) -> str:
    """`wanted`, or else `wanted-2` and so on: the first name that is nobody's, or this folder's."""
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if name not in records or own(records[name]))


def _remove_leftovers(server: Neo4jServer, folder: Folder, owner: Owner) -> None:
    for record in server.records().values():
        if record.state != "live" and is_own(record, folder, owner):
            what = "the old version" if record.state == "retired" else "an unfinished load"
            with task(f"Removing {what}", 1) as advance:
                server.purge(record, advance)


@dataclass(frozen=True)
class _Load:
    """`manifest` has the study's name on the server. Unless it `lives_there`, the folder stays as it is."""

    server: Neo4jServer
    folder: Folder
    manifest: Manifest
    lives_there: bool

    def _stages_of(self, held: Record) -> Mapping[str, str]:
        """What the server's study was loaded from. For a pushed copy of an earlier version, nobody knows."""
        stored = self.folder.manifest()
        return stored.stages if stored and stored.version == held.version else dict.fromkeys(RESULTS, "unknown")

    def edges_to_write(self, held: Record) -> int:
        """The VAR edges that an update would delete and create. No other result comes near their number."""
        findings = self.manifest.stages.get("findings")
        if findings is None or findings == self._stages_of(held).get("findings"):
            return 0
        new = read_metadata(self.folder.whole_stage(findings) / "dependencies.parquet").num_rows
        return self.server.count_edges(held, "DEPENDS_ON") + new

    def _commit(self, change_server: Callable[[], None] = lambda: None) -> None:
        """If the command dies once the server has changed, readers find the prepared manifest and take that."""
        if self.lives_there:
            self.folder.prepare(self.manifest)
        change_server()
        if self.lives_there:
            with suppress(OSError):  # the study has changed all the same, and the next command finishes this
                self.folder.commit()

    def keep(self) -> None:
        self._commit()

    def update(self, held: Record) -> None:
        self._commit(lambda: write_results(self.folder, self.manifest, self.server.graph(held), self._stages_of(held)))

    def reload(self, held: Record | None, owner: Owner, analyze: Analyze | None) -> None:
        name = self.manifest.database.study
        draft = self.server.draft(name, owner, self.manifest.stages["layers"])
        graph = self.server.graph(draft)
        load_layers(self.folder, self.manifest, graph)
        if analyze:
            analyze(graph)
        write_results(self.folder, self.manifest, graph, {})
        with task("Switching the study in"):
            self._commit(lambda: self.server.switch(draft, name, held))
        with suppress(DatabaseError):  # the next load would finish this
            _remove_leftovers(self.server, self.folder, owner)


def load(folder: Folder, manifest: Manifest, analyze: Analyze | None, lives_there: bool) -> str:
    """Load what the server of `manifest.database` lacks, and return the study's name there."""
    wanted, owner = manifest.database.study, owner_of(folder, manifest)
    with closing(_server(manifest)) as server:
        _remove_leftovers(server, folder, owner)
        records = server.records()
        name = _free_name(wanted, records, lambda record: is_own(record, folder, owner))
        if name != wanted:
            note(
                f"Neo4j already has a study {wanted!r} from {records[wanted].owner.folder or 'another folder'}, so "
                f"this one is called {name!r} there. `driftgraph neo4j` lists and deletes a server's studies."
            )
        held = server.claim(records[name], owner) if name in records else None
        manifest = replace(manifest, database=Database(name, manifest.database.uri)).with_stages(graph=None)
        job, edges = _Load(server, folder, manifest, lives_there), 0
        if held and held.layers == manifest.stages["layers"]:
            if analyze:
                analyze(server.graph(held))
            edges = job.edges_to_write(held)
        match plan(held, manifest, edges):
            case "keep":
                job.keep()
            case "update" if held:
                job.update(held)
            case _:
                job.reload(held, owner, analyze)
    return name

"""Putting a study's stages into its database, so that folder and database change together or not at all."""

import hashlib
import shutil
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pyarrow import default_memory_pool

from driftgraph.errors import DatabaseError
from driftgraph.graphmodel.schema import Findings, Layers, Senses
from driftgraph.graphmodel.store import Graph
from driftgraph.progress import note, stage
from driftgraph.study.folder import PENDING, Folder, Manifest, stage_name

if TYPE_CHECKING:
    from driftgraph.graphmodel.neo4j_server import Neo4jServer

# Makes the stages that are computed from the loaded graph.
Analyze = Callable[[Graph], None]
_EDGES_IN_PLACE = 1_000_000  # more would not fit one transaction in a 2 GB heap, so the study is loaded afresh


def version_of(manifest: Manifest) -> str:
    return stage_name("graph", [manifest["stages"].get(role) for role in ("layers", "findings", "senses")])


def connect(folder: Folder, uri: str) -> "Neo4jServer":
    from driftgraph.graphmodel.neo4j_server import Neo4jServer

    return Neo4jServer(uri, hashlib.sha256(f"{socket.gethostname()}:{folder.path.resolve()}".encode()).hexdigest()[:16])


def current_manifest(folder: Folder) -> Manifest | None:
    """The manifest, or the prepared one if a command was cut off between switching Neo4j and committing it."""
    pending = folder.manifest(PENDING)
    if pending and (uri := pending["database"].get("uri")):
        with suppress(DatabaseError), closing(connect(folder, uri)) as server:
            if server.versions(pending["database"]["study"])[1] == version_of(pending):
                return pending
    return folder.manifest()


def open_graph(folder: Folder, manifest: Manifest) -> Graph:
    database = manifest["database"]
    if "uri" not in database:
        from driftgraph.graphmodel.embedded import EmbeddedGraph
        from driftgraph.graphmodel.ladybug_files import FILE_NAME

        return EmbeddedGraph(folder.stage(manifest["stages"]["graph"]) / FILE_NAME, database["study"])
    server = connect(folder, database["uri"])
    if server.versions(database["study"])[1] != version_of(manifest):
        server.close()
        raise DatabaseError(
            f"Neo4j at {database['uri']} does not hold this version of {folder.path}. "
            f"Load it again with: driftgraph analyze {folder.path}"
        )
    return server.graph(database["study"])


def _fill(folder: Folder, manifest: Manifest, graph: Graph, held: Manifest | None, analyze: Analyze | None) -> None:
    """Bring `graph` up to `manifest`. It is empty, or else holds the stages of `held`, with the same layers."""
    stages, before = manifest["stages"], held["stages"] if held else {}
    if held is None:
        with stage("Loading the graph"):
            graph.load(Layers.load(folder.stage(stages["layers"])))
            default_memory_pool().release_unused()
    if analyze:
        analyze(graph)
    new = {
        role: folder.stage(stages[role])
        for role in ("findings", "senses")
        if stages.get(role) not in (None, before.get(role))
    }
    findings = Findings.load(new["findings"]) if "findings" in new else None
    senses = Senses.load(new["senses"]) if "senses" in new else None
    with stage("Writing results"):
        graph.write(findings, senses, version_of(manifest))


def _publish_embedded(folder: Folder, manifest: Manifest, analyze: Analyze | None) -> None:
    from driftgraph.graphmodel.embedded import EmbeddedGraph
    from driftgraph.graphmodel.ladybug_files import FILE_NAME, VERSION

    stages, study, previous = manifest["stages"], manifest["database"]["study"], folder.manifest()
    manifest["database"]["ladybug"] = VERSION
    held = previous if previous and previous["database"] == manifest["database"] else None
    old = folder.stage(held["stages"]["graph"]) / FILE_NAME if held else None
    if old and held:
        try:
            EmbeddedGraph(old, study).close()
        except DatabaseError:
            shutil.rmtree(old.parent, ignore_errors=True)
        if not old.exists() or held["stages"]["layers"] != stages["layers"]:
            held = None

    def make(into: Path) -> None:
        if held and old:
            shutil.copyfile(old, into / FILE_NAME)
        with closing(EmbeddedGraph(into / FILE_NAME, study, read_only=False)) as graph:
            _fill(folder, manifest, graph, held, analyze)

    stages["graph"] = stage_name("graph", version_of(manifest), manifest["database"])
    folder.build(stages["graph"], make)
    if analyze:  # a graph left by a command that was cut off may have outlived its findings
        with closing(open_graph(folder, manifest)) as graph:
            analyze(graph)
    folder.prepare(manifest)
    folder.commit()


def _edges_to_write(folder: Folder, manifest: Manifest, held: Manifest) -> int:
    from pyarrow.parquet import read_metadata

    old, new = (each["stages"].get("findings") for each in (held, manifest))
    return (
        0
        if old == new
        else sum(read_metadata(folder.stage(name) / "dependencies.parquet").num_rows for name in (old, new) if name)
    )


def load_into_neo4j(
    folder: Folder, manifest: Manifest, uri: str, name: str, analyze: Analyze | None = None, lives_there: bool = False
) -> str:
    """Load only what the server lacks, and return the study's name there."""
    with closing(connect(folder, uri)) as server:
        server.clean_up()
        study = server.free_name(name)
        if study != name:
            note(f"Neo4j already has a study {name!r} from another folder, so this one is called {study!r} there.")
        layers, version = server.versions(study)
        manifest = {**manifest, "database": {"uri": uri, "study": study}}
        in_place = layers == manifest["stages"]["layers"]
        if in_place and analyze:
            analyze(server.graph(study))
        previous = folder.manifest()
        held = previous if previous and version_of(previous) == version else {"stages": {}}
        is_current = in_place and version == version_of(manifest)
        in_place = is_current or (in_place and _edges_to_write(folder, manifest, held) <= _EDGES_IN_PLACE)
        if not in_place:
            draft = server.draft(study, manifest["stages"]["layers"])
            _fill(folder, manifest, draft, None, analyze)
        if lives_there:
            folder.prepare(manifest)
        if not in_place:
            with stage("Switching the study in"):
                server.switch(draft, study)
        elif not is_current:
            _fill(folder, manifest, server.graph(study), held, None)
        if lives_there:
            folder.commit()
        if layers and not in_place:
            with stage("Removing the old version"), suppress(DatabaseError):  # the next load would finish this
                server.clean_up()
    return study


def publish(folder: Folder, manifest: Manifest, analyze: Analyze | None = None) -> None:
    """Make `manifest` the study, in the database that it names."""
    database = manifest["database"]
    if "uri" in database:
        manifest["stages"].pop("graph", None)
        load_into_neo4j(folder, manifest, database["uri"], database["study"], analyze, lives_there=True)
    else:
        _publish_embedded(folder, manifest, analyze)

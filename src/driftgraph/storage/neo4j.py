"""Loading a study into Neo4j, so that folder and database change together or not at all."""

import hashlib
import socket
from contextlib import closing, suppress
from dataclasses import replace

from pyarrow.parquet import read_metadata

from driftgraph.errors import DatabaseError
from driftgraph.graphmodel.neo4j_server import Neo4jServer
from driftgraph.graphmodel.store import Graph
from driftgraph.progress import note, task
from driftgraph.storage.filling import Analyze, load_layers, write_results
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Database, Manifest

_EDGES_IN_PLACE = 1_000_000  # more would not fit one transaction in a 2 GB heap, so the study is loaded afresh


def connect(folder: Folder, uri: str) -> Neo4jServer:
    return Neo4jServer(uri, hashlib.sha256(f"{socket.gethostname()}:{folder.path.resolve()}".encode()).hexdigest()[:16])


def check(folder: Folder, manifest: Manifest) -> None:
    """Fail now if the study's server cannot be used."""
    connect(folder, str(manifest.database.uri)).close()


def holds(folder: Folder, manifest: Manifest) -> bool:
    """Whether the study's server has this version of it."""
    with closing(connect(folder, str(manifest.database.uri))) as server:
        return server.versions(manifest.database.study)[1] == manifest.version


def open_graph(folder: Folder, manifest: Manifest) -> Graph:
    database = manifest.database
    server = connect(folder, str(database.uri))
    if server.versions(database.study)[1] != manifest.version:
        server.close()
        raise DatabaseError(
            f"Neo4j at {database.uri} does not hold this version of {folder.path}. "
            f"Load it again with: driftgraph analyze {folder.quoted}"
        )
    return server.graph(database.study)


def _edges_to_write(folder: Folder, manifest: Manifest, held: Manifest | None) -> int:
    old, new = held and held.stages.get("findings"), manifest.stages.get("findings")
    names = [name for name in (old, new) if name and old != new and folder.is_whole(name)]
    return sum(read_metadata(folder.stage(name) / "dependencies.parquet").num_rows for name in names)


def load(folder: Folder, manifest: Manifest, analyze: Analyze | None, lives_there: bool) -> str:
    """Load what the server of `manifest.database` lacks, and return the study's name there."""
    uri, name = str(manifest.database.uri), manifest.database.study
    with closing(connect(folder, uri)) as server:
        server.clean_up()
        study = server.free_name(name)
        if study != name:
            note(f"Neo4j already has a study {name!r} from another folder, so this one is called {study!r} there.")
        layers, version = server.versions(study)
        manifest = replace(manifest, database=Database(study, uri)).with_stages(graph=None)
        in_place = layers == manifest.stages["layers"]
        if in_place and analyze:
            analyze(server.graph(study))
        previous = folder.manifest()
        held = previous if previous and previous.version == version else None
        is_current = in_place and version == manifest.version
        in_place = is_current or (in_place and _edges_to_write(folder, manifest, held) <= _EDGES_IN_PLACE)
        if not in_place:
            draft = server.draft(study, manifest.stages["layers"])
            load_layers(folder, manifest, draft)
            if analyze:
                analyze(draft)
            write_results(folder, manifest, draft)
        if lives_there:
            folder.prepare(manifest)
        if not in_place:
            with task("Switching the study in"):
                server.switch(draft, study)
        elif not is_current:
            write_results(folder, manifest, server.graph(study), held)
        if lives_there:
            folder.commit()
        if layers and not in_place:
            with task("Removing the old version"), suppress(DatabaseError):  # the next load would finish this
                server.clean_up()
    return study

"""The way to a study's database, whichever it is. Each side's driver is slow to load, so only one is."""

from contextlib import suppress
from importlib import import_module
from types import ModuleType

from driftgraph.errors import DatabaseError
from driftgraph.graphmodel.store import Graph
from driftgraph.storage.filling import Analyze
from driftgraph.storage.folder import PENDING, Folder
from driftgraph.storage.manifest import Manifest
from driftgraph.windows import narrow_path


def _side(name: str) -> ModuleType:
    return import_module(f"driftgraph.storage.{name}")


def holds(folder: Folder, manifest: Manifest) -> bool:
    """Whether the Neo4j that the manifest names can be reached, and has this version of the study."""
    with suppress(DatabaseError):
        return _side("neo4j").holds(folder, manifest)
    return False


def current_manifest(folder: Folder) -> Manifest | None:
    """The manifest, or the prepared one if a command is, or was cut off, between switching Neo4j and committing."""
    pending = folder.manifest(PENDING)
    return pending if pending and pending.database.uri and holds(folder, pending) else folder.manifest()


def check(folder: Folder, manifest: Manifest) -> None:
    """Fail before any long work if the study's database cannot be used."""
    if manifest.database.uri:
        _side("neo4j").holds(folder, manifest)
    else:
        narrow_path(folder.path / PENDING)


def open_graph(folder: Folder, manifest: Manifest) -> Graph:
    return _side("neo4j" if manifest.database.uri else "embedded").open_graph(folder, manifest)


def open_embedded(folder: Folder, manifest: Manifest) -> Graph:
    return _side("embedded").open_graph(folder, manifest)


def load_early(folder: Folder, manifest: Manifest) -> None:
    """Start on what `publish` will need, as soon as the layers are there. Neo4j gets nothing that may not be kept."""
    if not manifest.database.uri:
        _side("embedded").load_early(folder, manifest)


def publish(folder: Folder, manifest: Manifest, analyze: Analyze | None = None) -> None:
    """Make `manifest` the study, in the database that it names."""
    if manifest.database.uri:
        push(folder, manifest, analyze, lives_there=True)
    else:
        _side("embedded").publish(folder, manifest, analyze)


def push(folder: Folder, manifest: Manifest, analyze: Analyze | None, lives_there: bool) -> str:
    """Load the study into the Neo4j that `manifest` names, and return its name there."""
    return _side("neo4j").load(folder, manifest, analyze, lives_there)

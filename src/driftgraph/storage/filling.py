"""Bringing a graph, in either database, up to a manifest."""

from collections.abc import Callable, Mapping

from pyarrow import default_memory_pool

from driftgraph.graphmodel.schema import RESULTS, Contents, Layers
from driftgraph.graphmodel.store import Graph
from driftgraph.progress import task
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest

# Makes the stages that are computed from the loaded graph.
Analyze = Callable[[Graph], None]


def load_layers(folder: Folder, manifest: Manifest, graph: Graph) -> None:
    with task("Loading the graph"):
        graph.load(Layers.load(folder.whole_stage(manifest.stages["layers"])))
        default_memory_pool().release_unused()


def write_results(folder: Folder, manifest: Manifest, graph: Graph, held: Mapping[str, str]) -> None:
    """Write what differs from `held`, the stages that `graph` has, and take out what the manifest no longer names.

    Only findings cannot be taken out, since they are properties of the words.
    """
    contents = Contents()
    for role, tables in RESULTS.items():
        if (name := manifest.stages.get(role)) == held.get(role):
            continue
        if name:
            contents |= tables.load(folder.whole_stage(name)).contents()
        elif role != "findings":
            contents |= tables.empty().contents()
    with task("Writing results"):
        graph.write(contents, manifest.version)

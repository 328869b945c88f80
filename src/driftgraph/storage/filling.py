"""Bringing a graph, in either database, up to a manifest."""

from collections.abc import Callable

from pyarrow import default_memory_pool

from driftgraph.graphmodel.schema import Findings, Layers, Senses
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


def write_results(folder: Folder, manifest: Manifest, graph: Graph, held: Manifest | None = None) -> None:
    """Write what `graph` lacks. It has the manifest's layers, and the results of `held` if that is given."""
    before = held.stages if held else {}
    new = {
        role: folder.whole_stage(manifest.stages[role])
        for role in ("findings", "senses")
        if manifest.stages.get(role) not in (None, before.get(role))
    }
    findings = Findings.load(new["findings"]) if "findings" in new else None
    senses = Senses.load(new["senses"]) if "senses" in new else None
    with task("Writing results"):
        graph.write(findings, senses, manifest.version)

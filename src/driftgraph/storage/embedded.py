"""A study's embedded graph. It holds nothing that the plain files lack, so it is made again whenever it must be."""

import shutil
import tempfile
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from driftgraph.errors import DatabaseError
from driftgraph.graphmodel import ladybug_files, schema
from driftgraph.graphmodel.embedded import EmbeddedGraph
from driftgraph.graphmodel.ladybug_files import FILE_NAME
from driftgraph.progress import note
from driftgraph.storage.cache import cache_folder, keep_newest
from driftgraph.storage.digests import digest
from driftgraph.storage.filling import Analyze, load_layers, write_results
from driftgraph.storage.folder import Folder
from driftgraph.storage.integrity import damage, list_contents
from driftgraph.storage.manifest import Manifest

_STAND_INS_KEPT = 4


def _name(manifest: Manifest) -> str:
    layout = schema.NODES, schema.WORD_RESULTS, schema.EDGES
    return f"graph-{digest(manifest.version, manifest.database.study, ladybug_files.VERSION, layout)}"


def _opened(stage: Path, manifest: Manifest) -> EmbeddedGraph | None:
    if damage(stage) is None:
        with suppress(DatabaseError):
            return EmbeddedGraph(stage / FILE_NAME, manifest.database.study)
    return None


def _is_usable(folder: Folder, manifest: Manifest) -> bool:
    graph = _opened(folder.stage(_name(manifest)), manifest)
    if graph:
        graph.close()
    return graph is not None


def _load(folder: Folder, manifest: Manifest, into: Path) -> None:
    with closing(EmbeddedGraph(into / FILE_NAME, manifest.database.study, read_only=False)) as graph:
        load_layers(folder, manifest, graph)


def _early(folder: Folder, manifest: Manifest) -> Path:
    """Like all that is partial, it lasts only as long as the command."""
    return folder.stage(f"graph-of-{manifest.stages['layers']}.partial")


def load_early(folder: Folder, manifest: Manifest) -> None:
    """Load new layers for `publish`, while the results are still being made."""
    previous = folder.manifest()
    if previous is None or previous.stages["layers"] != manifest.stages["layers"]:
        # A new name, since Windows cannot remove what a failed load has left open.
        into = Path(tempfile.mkdtemp(".partial", "graph-", folder.stage("")))
        _load(folder, manifest, into)
        into.rename(_early(folder, manifest))


def _add_results(
    folder: Folder, manifest: Manifest, into: Path, held: Mapping[str, str], analyze: Analyze | None
) -> None:
    with closing(EmbeddedGraph(into / FILE_NAME, manifest.database.study, read_only=False)) as graph:
        if analyze:
            analyze(graph)
        write_results(folder, manifest, graph, held)


def _can_grow_into(old: Manifest, new: Manifest) -> bool:
    same = old.stages["layers"] == new.stages["layers"] and old.database.study == new.database.study
    return same and ("findings" in new.stages or "findings" not in old.stages)


def _start_with_layers(folder: Folder, manifest: Manifest, into: Path) -> Mapping[str, str]:
    """Take the layers from wherever is quickest. Returns the stages whose results came along."""
    previous = folder.manifest()
    if previous and _can_grow_into(previous, manifest) and _is_usable(folder, previous):
        shutil.copyfile(folder.stage(_name(previous)) / FILE_NAME, into / FILE_NAME)
        return previous.stages
    if _early(folder, manifest).exists():
        (_early(folder, manifest) / FILE_NAME).rename(into / FILE_NAME)
    else:
        _load(folder, manifest, into)
    return {}


def publish(folder: Folder, manifest: Manifest, analyze: Analyze | None) -> None:
    manifest = manifest.with_stages(graph=_name(manifest))
    if not _is_usable(folder, manifest):
        with folder.making(_name(manifest)) as into:
            _add_results(folder, manifest, into, _start_with_layers(folder, manifest, into), analyze)
    elif analyze:  # the findings may be lost while the graph is whole
        with closing(open_graph(folder, manifest)) as graph:
            analyze(graph)
    folder.prepare(manifest)
    folder.commit()


def _stand_in(folder: Folder, manifest: Manifest) -> EmbeddedGraph:
    """A graph for a study that has none to open."""
    cache = cache_folder("graphs")
    done = cache / _name(manifest)
    if graph := _opened(done, manifest):
        return graph
    note(f"Making the graph of {folder.path} from its plain files, once.")
    keep_newest(cache, _STAND_INS_KEPT - 1)
    with tempfile.TemporaryDirectory(dir=cache, ignore_cleanup_errors=True) as scratch:
        into = Path(scratch, "graph")
        into.mkdir()
        _load(folder, manifest, into)
        _add_results(folder, manifest, into, {}, None)
        list_contents(into)
        if graph := _opened(done, manifest):  # another reader was quicker
            return graph
        shutil.rmtree(done, ignore_errors=True)
        with suppress(OSError):  # or is so just now
            into.rename(done)
    return EmbeddedGraph(done / FILE_NAME, manifest.database.study)


def open_graph(folder: Folder, manifest: Manifest) -> EmbeddedGraph:
    return _opened(folder.stage(_name(manifest)), manifest) or _stand_in(folder, manifest)

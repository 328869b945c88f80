"""Keeping comparisons of groups in a study and its graph."""

from collections.abc import Sequence

from driftgraph.errors import StudyError
from driftgraph.pipeline.commands.building import changing
from driftgraph.storage import comparisons, databases
from driftgraph.storage.comparisons import Comparison
from driftgraph.storage.digests import digest
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest

MOST_KEPT = 40
_MADE_FROM = ("corpus", "layers", "changes")


def keep(folder: Folder, basis: Manifest, new: Sequence[Comparison]) -> list[Comparison]:
    """Add comparisons that were made in the version `basis`. Returns the oldest ones, if any had to make room."""
    with changing(folder) as manifest:
        if any(manifest.stages.get(role) != basis.stages.get(role) for role in _MADE_FROM):
            raise StudyError(f"{folder.path} was changed meanwhile.")
        before, keys = manifest.stages.get("groups"), [each.summary.key for each in new]
        stored = comparisons.summaries(folder.stage(before)) if before and folder.is_whole(before) else []
        old = [comparisons.load(folder.stage(str(before)), each) for each in stored if each.key not in keys]
        kept = [*old, *new][-MOST_KEPT:]
        name = f"groups-{digest(list(map(basis.stages.get, _MADE_FROM)), [each.summary.key for each in kept])}"
        folder.build(name, lambda into: comparisons.save(kept, into))
        databases.publish(folder, manifest.with_stages(groups=name))
    return [*old, *new][:-MOST_KEPT]

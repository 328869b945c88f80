"""Returning to the version before the last change. Most of it was not kept, and is made again."""

from dataclasses import replace

from driftgraph.errors import StudyError
from driftgraph.parallel import Background, thread_map
from driftgraph.pipeline.commands.building import changing, still_valid_groups
from driftgraph.pipeline.from_texts import build_from_texts
from driftgraph.pipeline.from_vectors import build_from_vectors
from driftgraph.pipeline.migrations import convert_in_place
from driftgraph.pipeline.stages.findings import with_findings
from driftgraph.pipeline.stages.recovery import with_lists_recovered
from driftgraph.pipeline.stages.second_look import with_second_look
from driftgraph.pipeline.stages.senses import with_senses
from driftgraph.storage import databases
from driftgraph.storage.filling import Analyze
from driftgraph.storage.folder import Folder
from driftgraph.storage.history import this_release
from driftgraph.storage.integrity import damage
from driftgraph.storage.manifest import Manifest


def _to_return_to(folder: Folder, current: Manifest) -> Manifest:
    if (earlier := current.earlier) is None:
        raise StudyError(f"{folder.path} has no earlier version, so there is nothing to undo.")
    convert_in_place(folder, earlier)
    for source in earlier.sources:
        if damaged := damage(folder.stage(source.stage)):
            raise StudyError(f"The last change cannot be undone, since {damaged} is missing or damaged. Restore it.")
    since = (name for name in current.label_files.imported if name not in earlier.label_files.imported)
    label_files = replace(earlier.label_files, withdrawn=tuple(sorted({*earlier.label_files.withdrawn, *since})))
    earlier = replace(earlier, id=current.id, label_files=label_files).with_stages(graph=None, groups=None)
    return with_lists_recovered(folder, earlier)


def _made_again(folder: Folder, earlier: Manifest) -> tuple[Manifest, Analyze | None]:
    """A stage is named by all that it depends on, so the same release makes the very stages that `earlier` names."""
    if earlier.sources[0].has_vectors:
        manifest = build_from_vectors(folder, earlier)
    else:
        with Background() as background:
            manifest = build_from_texts(folder, earlier, None, earlier, thread_map, background)
    manifest = replace(manifest, release=this_release())
    if "findings" in earlier.stages:
        manifest = with_second_look(folder, manifest, renew=False)
    senses = earlier.stages.get("senses")
    if not (senses and folder.is_whole(senses) and manifest.stages == earlier.stages):
        manifest = with_senses(folder, manifest, of_most_changed=False)
    return with_findings(folder, manifest) if "findings" in earlier.stages else (manifest, None)


def undo(folder: Folder) -> Manifest:
    """Returns the version that was left. Undoing is itself a change, so a second call goes back to that."""
    with changing(folder) as current:
        earlier = _to_return_to(folder, current)
        databases.check(folder, earlier)
        is_whole = all(map(folder.is_whole, earlier.stage_names))
        manifest, analyze = (earlier, None) if is_whole else _made_again(folder, earlier)
        # Comparisons that both versions have are as good as they were then.
        before, now = (current.earlier or current).stages, current.stages
        groups = still_valid_groups(folder, before if before.get("groups") == now.get("groups") else now, manifest)
        databases.publish(folder, manifest.with_stages(groups=groups), analyze)
    return current

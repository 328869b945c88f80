"""The way back from a study's last change: which version `undo` returns to, and what is kept of it."""

from dataclasses import replace
from importlib.metadata import version

from driftgraph.storage.manifest import CACHES, Manifest


def this_release() -> str:
    return version("driftgraph")


def _has_tagged_senses(manifest: Manifest) -> bool:
    return any(each.kind == "tagged" for each in manifest.senses)


def irreplaceable(manifest: Manifest) -> set[str]:
    """The stages that this release could not make again from the others."""
    if manifest.release != this_release():
        return manifest.with_stages(**dict.fromkeys(CACHES)).stage_names
    roles = ["second_look"]  # its model may be gone
    if _has_tagged_senses(manifest):  # the labels may have moved on
        roles.append("senses")
    if manifest.pooled and manifest.pooled.tokens != sum(period.tokens for period in manifest.outline.periods):
        roles.append("pooled")  # it was trained before the study grew
    made = (manifest.stages[role] for role in roles if role in manifest.stages)
    return {*made, *manifest.lists.values(), *(each.stage for each in manifest.sources)}


def _only_imports_labels(old: Manifest, new: Manifest) -> bool:
    has_more = len(new.label_files.imported) > len(old.label_files.imported)
    return has_more and replace(new, label_files=old.label_files).content == old.content


def _completes(new: Manifest, current: Manifest) -> bool:
    """Whether `new` is the second half of the last change: `analyze` after `ingest`, or tagging after an import."""
    if current.earlier is None or current.earlier.content == new.content:
        return False
    if any(new.stages.get(role) != current.stages.get(role) for role in ("layers", "meaning")):
        return False
    if "findings" in new.stages and "findings" not in current.stages:
        return True
    is_tagging = _has_tagged_senses(new) and new.stages.get("senses") != current.stages.get("senses")
    return is_tagging and _only_imports_labels(current.earlier, current)


def with_way_back(new: Manifest, current: Manifest | None) -> Manifest:
    """`new` as it takes the place of `current`. What is no change of its own leaves the way back as it was."""
    if current and (current.content == new.content or _completes(new, current)):
        return replace(new, earlier=current.earlier)
    return replace(new, earlier=current and replace(current, earlier=None))

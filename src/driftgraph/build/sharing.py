"""A copy of a study without its texts, which can be read and served but not changed."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from driftgraph.errors import StudyError
from driftgraph.storage import databases
from driftgraph.storage.folder import Folder
from driftgraph.storage.integrity import CONTENTS
from driftgraph.storage.manifest import Database, Manifest
from driftgraph.storage.privacy import without_examples
from driftgraph.storage.snapshot import Snapshot

# The stages that hold results about words, and neither a text nor a field of one.
_SHARED_ROLES = ("design", "usage", "meaning", "second_look", "changes", "layers", "findings", "senses", "groups")
_LEFT_BEHIND = (CONTENTS, "design.json")
_FILE_SETTINGS = ("metadata", "spelling", "terms", "encoder")


def _without_texts(manifest: Manifest, name: str) -> Manifest:
    files = {each: getattr(manifest.settings, each) for each in _FILE_SETTINGS}
    names: dict[str, Any] = {
        each: Path(value).name if Path(value).is_absolute() else value for each, value in files.items() if value
    }
    warnings = tuple(map(without_examples, manifest.outline.warnings))
    return replace(
        Manifest.new(name),
        database=Database(name),
        settings=replace(manifest.settings, **names),
        analysis=manifest.analysis,
        stages={role: stage for role, stage in manifest.stages.items() if role in _SHARED_ROLES},
        senses=tuple(replace(each, encoder=each.encoder and Path(each.encoder).name) for each in manifest.senses),
        outline=replace(manifest.outline, warnings=warnings, understood=()),
    )


def share(snapshot: Snapshot, out: Folder) -> None:
    if out.manifest():
        raise StudyError(f"{out.path} is a study already. Name a new folder for the copy.")
    manifest = _without_texts(snapshot.manifest, out.path.resolve().name)
    with out.writing():
        for name in manifest.stage_names:
            stage = snapshot.folder.whole_stage(name)
            if not out.is_whole(name):
                with out.making(name) as into:
                    for file in stage.iterdir():
                        if file.name not in _LEFT_BEHIND:
                            shutil.copyfile(file, into / file.name)
        databases.publish(out, manifest)

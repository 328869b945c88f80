"""Whether a stage is still as it was finished. Copying, syncing and full disks lose files and cut them short."""

import json
from pathlib import Path

from driftgraph.storage.migrations import damage_without_contents

CONTENTS = "contents.json"


def list_contents(stage: Path) -> None:
    sizes = {file.name: file.stat().st_size for file in sorted(stage.iterdir())}
    (stage / CONTENTS).write_text(json.dumps(sizes), encoding="utf-8")


def damage(stage: Path) -> Path | None:
    """The first file that is missing or cut short, or None if the stage is whole."""
    if not stage.is_dir():
        return stage
    try:
        sizes: dict[str, int] = json.loads((stage / CONTENTS).read_bytes())
    except (FileNotFoundError, ValueError):
        return damage_without_contents(stage, CONTENTS)
    files = ((stage / name, size) for name, size in sizes.items())
    return next((file for file, size in files if not file.is_file() or file.stat().st_size != size), None)

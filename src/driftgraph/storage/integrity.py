"""Whether a stage is still as it was finished. Copying, syncing and full disks lose files and cut them short."""

import json
from pathlib import Path

import numpy as np
from pyarrow.parquet import read_metadata

from driftgraph.storage.migrations import FORMAT_1_FILES

CONTENTS = "contents.json"


def list_contents(stage: Path) -> None:
    sizes = {file.name: file.stat().st_size for file in sorted(stage.iterdir())}
    (stage / CONTENTS).write_text(json.dumps(sizes), encoding="utf-8")


def _opens(file: Path) -> bool:
    """Each of these formats states its own length, so opening it shows whether it was cut."""
    try:
        if file.suffix == ".npy":
            np.load(file, mmap_mode="r")
        elif file.suffix == ".parquet":
            read_metadata(file)
        else:
            json.loads(file.read_bytes())
    except (OSError, ValueError, EOFError):
        return False
    return True


def damage(stage: Path) -> Path | None:
    """The first file that is missing or cut short, or None if the stage is whole."""
    if not stage.is_dir():
        return stage
    try:
        sizes: dict[str, int] = json.loads((stage / CONTENTS).read_bytes())
    except (FileNotFoundError, ValueError):
        names = FORMAT_1_FILES.get(stage.name.partition("-")[0], (CONTENTS,))
        return next((stage / name for name in names if not _opens(stage / name)), None)
    files = ((stage / name, size) for name, size in sizes.items())
    return next((file for file, size in files if not file.is_file() or file.stat().st_size != size), None)

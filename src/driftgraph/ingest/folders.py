"""The files below a folder, without those that the system or driftgraph itself put there."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from driftgraph.errors import InputError

OWN_FILES = "Studies and exports of driftgraph's own, left out"
LEDGER = ".driftgraph-outputs"
_SYSTEM_NAMES = ("__MACOSX", "Thumbs.db", "desktop.ini", "Icon\r")

LeftOut = Callable[[str, str], None]


def is_hidden(name: str) -> bool:
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name in _SYSTEM_NAMES


def _is_study(folder: Path, names: set[str]) -> bool:
    """A study has its lock or its stages before it has a manifest."""
    marked = "stages" in names and (folder / "stages" / ".ours").exists()
    return marked or "driftgraph.json" in names or ".driftgraph.lock" in names


def ledger(folder: Path) -> dict[str, str]:
    """The files that exports and reports wrote here, and their checksums."""
    try:
        return dict(json.loads((folder / LEDGER).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def checksum(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _walk(folder: Path, outputs: dict[Path, str], left_out: LeftOut, above: tuple[Path, ...]) -> Iterator[Path]:
    real = folder.resolve()
    if real in above:  # a link that leads in a circle
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"{folder} cannot be opened ({error.strerror}). Check its permissions.") from error
    names = {entry.name for entry in entries}
    if above and _is_study(folder, names):
        left_out(OWN_FILES, str(folder))
        return
    if "driftgraph.json" in names:
        raise InputError(f"{folder} is a study, not a folder of texts. Give the texts' own folder.")
    if LEDGER in names:
        outputs = outputs | {folder / name: written for name, written in ledger(folder).items()}
    for entry in entries:
        path = folder / entry.name
        if is_hidden(entry.name):
            continue
        if entry.is_dir():
            if entry.is_symlink() and any(path.resolve().is_relative_to(each) for each in (*above, real)):
                continue  # what it leads to is read under its own name
            yield from _walk(path, outputs, left_out, (*above, real))
        elif not entry.is_file():
            left_out("Broken links and special files, left out", str(path))
        elif outputs and path in outputs and outputs[path] == checksum(path):
            left_out(OWN_FILES, str(path))
        else:
            yield path


def files_of(path: Path, left_out: LeftOut = lambda what, where: None) -> list[Path]:
    """`path` itself, or the files below it that are neither hidden nor driftgraph's own, in a fixed order."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the name.")
    return list(_walk(path, {}, left_out, ())) if path.is_dir() else [path]

"""Files for the user: written whole or not at all, and never over one that driftgraph did not write.

A hidden file beside them lists what was written, with checksums, so a file that the user has edited is safe too.
"""

import json
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from driftgraph.errors import OutputError
from driftgraph.ingest.folders import LEDGER, checksum, ledger
from driftgraph.storage.folder import write_atomically

Writer = Callable[[Path], object]


def _check(path: Path, written: str | None, new: str) -> None:
    if path.is_dir():
        raise OutputError(f"{path} is a folder. Choose another name.")
    if path.exists() and path.stat().st_size and checksum(path) not in (written, new):
        cause = "has changed since driftgraph wrote it" if written else "exists, and is not known to be driftgraph's"
        raise OutputError(f"{path} {cause}. Nothing was written. Choose another name, or remove that file first.")


def write_files(folder: Path, writers: Mapping[str, Writer]) -> list[Path]:
    """Write each relative path in `folder`. No file is touched until all are ready and known to be ours to replace."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".driftgraph-", dir=folder))
        try:
            known, sums = ledger(folder), {}
            for name, write in writers.items():
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                write(scratch / name)
                sums[name] = checksum(scratch / name)
                _check(folder / name, known.get(name), sums[name])
            for name in writers:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / name).replace(folder / name)
                known[name] = sums[name]
                write_atomically(folder / LEDGER, json.dumps(known, indent=1))
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise OutputError(
            f"{', '.join(str(folder / name) for name in list(writers)[:3])} cannot be written "
            f"({error.strerror or error}). Check that the disk has room, and that no other program has it open."
        ) from error
    return [folder / name for name in writers]


def write_file(path: Path, suffixes: tuple[str, ...], write: Writer) -> None:
    if path.suffix.lower() not in suffixes:
        raise OutputError(f"{path} has the wrong suffix for what is written. End its name in {' or '.join(suffixes)}.")
    write_files(path.parent, {path.name: write})

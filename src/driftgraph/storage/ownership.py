"""Which studies on a server are a folder's own.

A copy has the same id as its original, and must not replace the original's study. So the server also records the
folder's number on its disk, which renaming and moving keep. A folder that cannot prove itself takes a new name.
"""

import socket
from contextlib import suppress
from pathlib import Path

from driftgraph.errors import StudyError
from driftgraph.graphmodel.neo4j_server import Owner, Record
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest
from driftgraph.storage.migrations import owner_in_format_1


def _inode(path: Path) -> str | None:
    number = path.stat().st_ino
    return str(number) if number else None  # some network drives give 0


def owner_of(folder: Folder, manifest: Manifest) -> Owner:
    path = folder.path.resolve()
    return Owner(manifest.id, socket.gethostname(), str(path), _inode(path))


def _original_remains(there: Owner, folder: Folder) -> bool:
    """Whether another folder with this id stands where the study was loaded from, as after cloning a disk."""
    with suppress(OSError, StudyError):
        was = Folder(str(there.folder))
        return not was.path.samefile(folder.path) and was.require_manifest().id == there.id
    return False


def is_own(record: Record, folder: Folder, here: Owner) -> bool:
    """Whether the folder may replace or delete `record`. The caller holds the folder's lock."""
    there = record.owner
    if there.folder is None:
        return there.id == owner_in_format_1(folder.path.resolve())
    same_place = (there.host, there.folder) == (here.host, here.folder)
    if same_place and record.state != "live":  # left by a first run, which was cut off before its id was stored
        return True
    if there.id != here.id or there.inode != here.inode:
        return False
    return same_place or (here.inode is not None and not _original_remains(there, folder))

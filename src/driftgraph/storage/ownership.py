"""Which studies on a server are a folder's own.

A folder that is renamed or moved keeps its study, and so does one on a machine that changes its name. A copy has
the same id as its original, and must not replace the original's study. So the server also records where the folder was.
"""

import hashlib
import socket
from contextlib import suppress
from pathlib import Path

from driftgraph.errors import StudyError
from driftgraph.graphmodel.neo4j_server import Owner, Record
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest


def _inode(path: Path) -> str | None:
    number = path.stat().st_ino
    return str(number) if number else None  # some network drives give 0


def _digest_of_place(path: Path) -> str:
    """What release 0.1 recorded as a study's owner."""
    return hashlib.sha256(f"{socket.gethostname()}:{path}".encode()).hexdigest()[:16]


def owner_of(folder: Folder, manifest: Manifest) -> Owner:
    path = folder.path.resolve()
    return Owner(manifest.id or _digest_of_place(path), socket.gethostname(), str(path), _inode(path))


def _other_studies(parent: Path, folder: Folder) -> list[Path]:
    with suppress(OSError):
        return [each for each in parent.iterdir() if _is_other_study(each, folder)]
    return []


def _is_other_study(path: Path, folder: Folder) -> bool:
    with suppress(OSError):
        return Folder(path).is_ours and not path.samefile(folder.path)
    return False


def _original_remains(owner: Owner, folder: Folder) -> bool:
    """Whether the folder that loaded a study is still where it was, under its old name or a new one."""
    was = Path(str(owner.folder))
    for path in _other_studies(was.parent, folder):
        with suppress(OSError, StudyError):
            manifest = Folder(path).manifest() if path == was or _inode(path) == owner.inode else None
            if manifest and manifest.id == owner.id:
                return True
    return False


def _answers_for(record: Record, folder: Folder) -> bool:
    """Whether the folder, as it stands, reads this very version under this name."""
    stored = folder.manifest()
    return bool(
        stored and stored.database.uri and (stored.database.study, stored.version) == (record.name, record.version)
    )


def _is_own_from_release_0_1(record: Record, folder: Folder) -> bool:
    path = folder.path.resolve()
    if record.owner.id == _digest_of_place(path):
        return True
    beside = {_digest_of_place(other) for other in _other_studies(path.parent, folder)}
    return _answers_for(record, folder) and record.owner.id not in beside


def is_own(record: Record, folder: Folder, here: Owner) -> bool:
    """Whether the folder may replace or delete `record`. The caller holds the folder's lock."""
    there = record.owner
    if there.folder is None:
        return _is_own_from_release_0_1(record, folder)
    same_place = (there.host, there.folder) == (here.host, here.folder)
    if same_place and record.state != "live":  # left by a first run, which was cut off before its id was stored
        return True
    if there.id != here.id:
        # A study of format 1 is given a new id by each command, until one of them commits.
        stored = folder.manifest()
        return same_place and stored is not None and stored.id is None
    if there.inode and there.inode == here.inode:
        return True
    # Another number on the disk: a copy, or else the folder was moved to another disk or restored from a backup.
    if there.host != here.host or _original_remains(there, folder):
        return False
    return same_place or _answers_for(record, folder)

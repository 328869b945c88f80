"""A study that other commands may change while it is open. Each answer comes whole from its latest version."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import TypeVar

from driftgraph.errors import StudyError
from driftgraph.storage.databases import current_manifest
from driftgraph.storage.folder import MANIFEST, PENDING, Folder
from driftgraph.storage.snapshot import Snapshot

Result = TypeVar("Result")
_ATTEMPTS = 5


class Latest:
    def __init__(self, folder: Folder, is_for_others: bool) -> None:
        self._folder, self._is_for_others, self._lock = folder, is_for_others, Lock()
        self._snapshots: list[Snapshot] = []
        self._opened_at: Hashable = None

    def _stamp(self) -> Hashable:
        """What tells one version from another. While a manifest is pending, the database has a say in that."""
        switched = current_manifest(self._folder) if (self._folder.path / PENDING).exists() else None
        try:
            status = (self._folder.path / MANIFEST).stat()
        except (FileNotFoundError, NotADirectoryError):
            return None, switched and switched.version
        return (status.st_ino, status.st_mtime_ns, status.st_size), switched and switched.version

    def _current(self) -> tuple[Snapshot, Hashable]:
        with self._lock:
            stamp = self._stamp()
            if stamp != self._opened_at or not self._snapshots:
                manifest = current_manifest(self._folder) or self._folder.require_manifest()
                snapshot = Snapshot(self._folder, manifest, self._is_for_others)
                if not self._snapshots or snapshot.manifest != self._snapshots[-1].manifest:
                    self._snapshots.append(snapshot)
                if len(self._snapshots) > 2:  # the one before may still be answering
                    self._snapshots.pop(0).close()
                self._opened_at = stamp
            return self._snapshots[-1], stamp

    @property
    def snapshot(self) -> Snapshot:
        return self._current()[0]

    def read(self, answer: Callable[[Snapshot], Result]) -> Result:
        """Ask again if the study changed meanwhile, whether that gave an error or a mixture."""
        for _ in range(_ATTEMPTS):
            snapshot, stamp = self._current()
            try:
                result = answer(snapshot)
            except Exception:
                if stamp == self._stamp():
                    raise
            else:
                if stamp == self._stamp():
                    return result
        raise StudyError(f"{self._folder.path} keeps changing. Try again in a moment.")

    def close(self) -> None:
        """Free the database and every file. A later question opens them again."""
        with self._lock:
            while self._snapshots:
                self._snapshots.pop().close()

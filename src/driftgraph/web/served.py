"""A study that other commands may change while it is served. Each answer comes from one version of it."""

import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

from driftgraph.errors import DatabaseError
from driftgraph.study.api import Study
from driftgraph.study.folder import MANIFEST, PENDING

Result = TypeVar("Result")
_LONGEST_SWITCH = 120  # seconds, after which a prepared manifest is taken to be abandoned
_ATTEMPTS = 5


class Served:
    def __init__(self, path: Path) -> None:
        self._path, self._lock, self._heavy = path, Lock(), Lock()
        self._studies: list[Study] = []
        self._opened_at: tuple[int, int] | None = None
        self._kept: LRUCache[Hashable, Any] = LRUCache(300)

    def _stamp(self) -> tuple[int, int] | None:
        """What tells one version from another, or None while a command is switching between two."""
        with suppress(FileNotFoundError):
            if time.time() - (self._path / PENDING).stat().st_mtime < _LONGEST_SWITCH:
                return None
        with suppress(FileNotFoundError):
            status = (self._path / MANIFEST).stat()
            return status.st_ino, status.st_mtime_ns
        return 0, 0

    def _current(self) -> tuple[Study, tuple[int, int]]:
        while (stamp := self._stamp()) is None:
            time.sleep(0.05)
        with self._lock:
            if stamp != self._opened_at:
                self._studies.append(Study(self._path))
                self._opened_at = stamp
                self._kept.clear()
                if len(self._studies) > 2:  # the one before may still be answering
                    self._studies.pop(0).close()
            return self._studies[-1], stamp

    def read(self, answer: Callable[[Study], Result]) -> Result:
        """Ask again if the study changed meanwhile, whether that gave an error or a mixture."""
        for _ in range(_ATTEMPTS):
            study, stamp = self._current()
            try:
                result = answer(study)
            except Exception:
                if stamp == self._stamp():
                    raise
            else:
                if stamp == self._stamp():
                    return result
        raise DatabaseError("The study keeps changing. Try again in a moment.")

    def remembered(self, key: Hashable, answer: Callable[[Study], Result]) -> Result:
        """For work that takes long or much memory: it is done once for each version, and one piece at a time."""

        def once(study: Study) -> Result:
            with self._lock:
                result = self._kept.get((study, key))
            if result is None:
                with self._heavy:
                    result = answer(study)
                with self._lock:
                    self._kept[study, key] = result
            return result

        return self.read(once)

    def close(self) -> None:
        for study in self._studies:
            study.close()

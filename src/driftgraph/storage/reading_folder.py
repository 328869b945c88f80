"""A study's folder as a reader sees it. The stages that one of an earlier format lacks are made in the cache."""

import os
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from driftgraph.progress import note
from driftgraph.storage.cache import cache_folder, keep_newest
from driftgraph.storage.folder import Folder
from driftgraph.storage.history import this_release
from driftgraph.storage.migrations import is_converted

_STAGES_KEPT = 40


class ReadingFolder(Folder):
    """`convert` makes the converted stage of that name, and those that it needs."""

    def __init__(self, path: str | os.PathLike[str], convert: Callable[[Folder, str], None]) -> None:
        super().__init__(path)
        self._convert = convert

    def stage(self, name: str) -> Path:
        own = super().stage(name)
        return cached_stage(name) if is_converted(name) and not own.exists() else own

    def whole_stage(self, name: str) -> Path:
        if is_converted(name) and not super().stage(name).exists() and not self.is_whole(name):
            cache = self.stage(name).parent
            with FileLock(cache / ".lock"):
                kind = name.partition("-")[0]
                note(f"{self.path} is of an earlier format. Its stage `{kind}` is made in your cache folder, once.")
                keep_newest(cache, _STAGES_KEPT)
                self._convert(self, name)
        return super().whole_stage(name)


def cached_stage(name: str) -> Path:
    return cache_folder("converted") / f"{this_release()}-{name}"

"""Uploaded files, from the drop until a study holds their texts. They stay in a hidden folder of the app's own."""

import re
import secrets
import shutil
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from anyio import open_file

from driftgraph.errors import InputError
from driftgraph.web.answers import MissingError
from driftgraph.web.workbench.names import plain

UPLOADS = ".driftgraph-uploads"
_TEXTS = "texts"  # a folder's name can date the texts in it, so they do not lie directly under a random one
_NAME = re.compile("[0-9a-f]{16}")
_DEEPEST = 16
_KEPT_SECONDS = 7 * 24 * 3600
_SPARE_BYTES = 200 << 20
_MOST_NAMED_INPUTS = 20


@dataclass(frozen=True)
class Limits:
    """For the files of one draft together."""

    files: int = 100_000
    bytes: int = 10 * 10**9


@dataclass(frozen=True)
class Entry:
    """A file that was dropped, or a folder with all below it."""

    name: str
    is_folder: bool
    files: int
    bytes: int


def _sizes(path: Path) -> dict[Path, int]:
    files = path.rglob("*") if path.is_dir() else [path]
    return {file: file.stat().st_size for file in files if file.is_file()}


class Draft:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self.folder, self.texts, self._limits = folder, folder / _TEXTS, limits
        self._sizes = _sizes(self.texts)
        self._bytes = sum(self._sizes.values())

    def path(self, relative: str) -> Path:
        parts = relative.split("/")
        if len(parts) > _DEEPEST:
            raise InputError(f"{relative[:200]} lies more than {_DEEPEST} folders deep. Drop it by itself.")
        return self.texts.joinpath(*(plain(part, "a file") for part in parts))

    def _reserve(self, file: Path, size: int) -> None:
        if file in self._sizes:
            raise InputError(f"There is already a file {file.name}. Remove that one first, or rename this one.")
        if len(self._sizes) >= self._limits.files or self._bytes + size > self._limits.bytes:
            raise InputError(
                f"With {file.name} the upload is over the limit of {self._limits.files:,} files or "
                f"{self._limits.bytes / 10**9:g} GB. Drop a zip archive, or add the rest to the study later."
            )
        if size + _SPARE_BYTES > shutil.disk_usage(self.folder).free:
            raise InputError(f"The disk has no room for {file.name}. Free some space, and drop it again.")
        self._sizes[file], self._bytes = size, self._bytes + size

    async def receive(self, relative: str, size: int, content: AsyncIterator[bytes]) -> None:
        """A file is there whole or not at all."""
        file, partial = self.path(relative), self.folder / secrets.token_hex(8)
        self._reserve(file, size)
        try:
            async with await open_file(partial, "wb") as opened:
                async for chunk in content:
                    await opened.write(chunk)
            file.parent.mkdir(parents=True, exist_ok=True)
            if file.exists():  # on a disk that ignores letter case
                raise InputError(f"There is already a file or folder {file.name}. Rename one of them.")
            partial.rename(file)
        except BaseException as error:
            self._bytes -= self._sizes.pop(file, 0)
            partial.unlink(missing_ok=True)
            if isinstance(error, OSError):
                raise InputError(f"{relative} cannot be kept ({error.strerror}). Rename it, or zip it.") from error
            raise

    def entries(self) -> list[Entry]:
        sizes = {path: _sizes(path) for path in sorted(self.texts.iterdir())}
        return [Entry(path.name, path.is_dir(), len(own), sum(own.values())) for path, own in sizes.items()]

    def remove(self, relative: str) -> None:
        path = self.path(relative)
        for file in _sizes(path):
            self._bytes -= self._sizes.pop(file, 0)
            file.unlink()
        shutil.rmtree(path, ignore_errors=True)

    def inputs(self, lists: list[Path]) -> list[Path]:
        """What was dropped, but for the files that settings name. Many files are read as one folder."""
        dropped = sorted(path for path in self.texts.iterdir() if path not in lists)
        return dropped if len(dropped) <= _MOST_NAMED_INPUTS or lists else [self.texts]


class Drafts:
    def __init__(self, shelf: Path, limits: Limits) -> None:
        self._folder, self.limits = shelf / UPLOADS, limits
        self._open: dict[str, Draft] = {}
        for folder in list(self._folder.glob("*")):
            if _NAME.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                self.discard(folder.name)

    def new(self) -> str:
        name = secrets.token_hex(8)
        try:
            (self._folder / name / _TEXTS).mkdir(parents=True)
        except OSError as error:
            raise InputError(
                f"{self._folder.parent} cannot be written ({error.strerror}). Start the app on another folder."
            ) from error
        return name

    def get(self, name: str) -> Draft:
        if not (_NAME.fullmatch(name) and (self._folder / name / _TEXTS).is_dir()):
            raise MissingError("These files are no longer here: they are in a study now, or were discarded.")
        if name not in self._open:
            self._open.setdefault(name, Draft(self._folder / name, self.limits))
        return self._open[name]

    def discard(self, name: str) -> None:
        if _NAME.fullmatch(name):
            self._open.pop(name, None)
            shutil.rmtree(self._folder / name, ignore_errors=True)
            with suppress(OSError):
                self._folder.rmdir()

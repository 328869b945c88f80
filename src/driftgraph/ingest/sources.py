"""Paths -> readable files: folders and zip archives are walked, compression is undone, bytes become text."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any

import chardet

from driftgraph.errors import InputError

MAX_LINE = 64 << 20
MAX_WHOLE_FILE = 256 << 20
_MAX_ZIP_RATIO = 300
_SAMPLE = 16 << 20
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# A short file gives too little evidence to choose among every known encoding.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251", "cp932")


@dataclass(frozen=True)
class Source:
    """One file. `name` is for messages; `path` is relative to the input that the user named, and includes it."""

    name: str
    path: PurePath
    opener: Callable[[], Any]
    encoding: str | None = None

    @cached_property
    def plain_path(self) -> PurePath:
        return self.path.with_suffix("") if self.path.suffix.lower() in _DECOMPRESSORS else self.path

    @cached_property
    def suffix(self) -> str:
        return self.plain_path.suffix.lower()

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as file:
                decompress = _DECOMPRESSORS.get(self.path.suffix.lower())
                yield decompress(file) if decompress else file
        except (EOFError, OSError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
            raise InputError(
                f"{self.name} cannot be read ({error}). If it is damaged or cut short, copy or download it again."
            ) from error

    def whole(self) -> bytes:
        with self.binary() as file:
            data = file.read(MAX_WHOLE_FILE + 1)
        if len(data) > MAX_WHOLE_FILE:
            raise InputError(
                f"{self.name} is over {MAX_WHOLE_FILE >> 20} MB, the limit for a format that is read in one piece. "
                "Split it, or save it as JSON Lines or CSV."
            )
        return data

    @cached_property
    def _encoding(self) -> str:
        with self.binary() as file:
            sample = file.read(_SAMPLE)
        found = chardet.detect(sample, max_bytes=_SAMPLE, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
        if found is None:
            raise InputError(f"{self.name} is a binary file, not text. Save it as plain text, or leave it out.")
        return "utf-8" if found == "ascii" else found

    def lines(self, at_least: int = 0) -> Iterator[str]:
        """The file's lines, each ending in a line feed whatever the file used. `at_least` characters join several."""
        encoding = self.encoding or self._encoding
        with self.binary() as file:
            try:
                text = io.TextIOWrapper(file, encoding=encoding)
                while line := text.read(at_least) + text.readline(MAX_LINE + 1 - at_least):
                    if len(line) > MAX_LINE:
                        raise InputError(f"{self.name} has a line over the limit of {MAX_LINE:,} characters. Split it.")
                    yield line.removeprefix("\ufeff")
            except (UnicodeError, LookupError) as error:
                raise InputError(
                    f"{self.name} cannot be read as {encoding} ({error}). Name its encoding with --encoding."
                ) from error


def _is_hidden(parts: tuple[str, ...]) -> bool:
    return any(part.startswith((".", "~$")) or part in ("__MACOSX", "Thumbs.db") for part in parts)


def _members(archive: Path, relative: PurePath, encoding: str | None) -> Iterator[Source]:
    try:
        with zipfile.ZipFile(archive) as opened:
            for member in sorted(opened.infolist(), key=lambda member: member.filename):
                name = f"{archive}/{member.filename}"
                if member.is_dir() or _is_hidden(PurePath(member.filename).parts):
                    continue
                if member.flag_bits & 1:
                    raise InputError(f"{name} is encrypted. Unpack the archive and give the folder.")
                if member.file_size > max(MAX_LINE, _MAX_ZIP_RATIO * member.compress_size):
                    raise InputError(f"{name} unpacks to over {_MAX_ZIP_RATIO} times its size. Real text never does.")
                path = relative.with_suffix("") / member.filename.lstrip("/")
                yield Source(name, path, partial(opened.open, member), encoding)
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise InputError(f"{archive} is not a whole zip archive ({error}). Copy or download it again.") from error


def files_of(path: Path) -> list[Path]:
    """`path` itself, or the files below it that are not hidden, in a fixed order."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the name.")
    if not path.is_dir():
        return [path]
    studies = {manifest.parent for manifest in path.rglob("driftgraph.json")}
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and not _is_hidden(file.parts[len(path.parts) :])
        and not any(map(file.is_relative_to, studies))
    )


def single_source(path: str | Path, encoding: str | None = None) -> Source:
    return Source(str(path), PurePath(Path(path).name), partial(Path(path).open, "rb"), encoding)


def sources_of(path: Path, encoding: str | None = None) -> Iterator[Source]:
    """Every file of an input. An archive's member can be read only until the next source is asked for."""
    folder = path if path.is_dir() else path.parent
    top = folder.resolve().name
    for file in files_of(path):
        relative = PurePath(top, *file.parts[len(folder.parts) :])
        if file.suffix.lower() == ".zip":
            yield from _members(file, relative, encoding)
        else:
            yield Source(str(file), relative, partial(file.open, "rb"), encoding)

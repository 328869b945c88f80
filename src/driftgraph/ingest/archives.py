"""Compressed files, and the members of zip and tar archives. Nothing is unpacked under a name that an archive chose."""

import bz2
import gzip
import io
import lzma
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from driftgraph.errors import InputError
from driftgraph.ingest.folders import is_hidden
from driftgraph.ingest.refusals import DamagedError
from driftgraph.ingest.unpacking import Allowance

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_MAX_UNPACKED = 512 << 20
# Reddit's dumps are packed with a window of 2 GB, which a reader has to allow.
_open_zstd = partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31})
DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
DECOMPRESSORS[".zst"] = _open_zstd
_MAGIC = {b"\x1f\x8b": ".gz", b"BZh": ".bz2", b"\xfd7zXZ": ".xz", b"\x28\xb5\x2f\xfd": ".zst"}
READ_ERRORS = (EOFError, OSError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, zstd.ZstdError, tarfile.TarError)
_ZIP_ERRORS = (*READ_ERRORS, NotImplementedError, ValueError)
_PACKED_TARS = {".tgz": ".gz", ".tbz2": ".bz2", ".txz": ".xz"} | {f".tar{end}": end for end in DECOMPRESSORS}
_ENDINGS = (".zip", ".tar", *_PACKED_TARS)


def archive_ending(name: str) -> str | None:
    lower = name.lower()
    return next(end for end in _ENDINGS if lower.endswith(end)) if lower.endswith(_ENDINGS) else None


def _unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


@contextmanager
def zipped_document(name: str, data: bytes, kind: str, allowance: Allowance) -> Iterator[zipfile.ZipFile]:
    """Open a file that is a zip archive inside, as Word's, Excel's and EPUB's are."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            allowance.claim((name, kind), _unpacked_size(archive))
            if _unpacked_size(archive) > _MAX_UNPACKED:
                raise InputError(
                    f"{name} unpacks to over {_MAX_UNPACKED >> 20} MB, the limit. Split it, or save it as CSV or text."
                )
            yield archive
    except (*_ZIP_ERRORS, KeyError, RuntimeError) as error:
        raise DamagedError(f"{name} is not a readable {kind} ({error}). Open it and save it again.") from error


def decompressor_of(start: bytes) -> Callable[..., Any] | None:
    """For a format that compresses itself whatever its name, as R's do."""
    return next((DECOMPRESSORS[suffix] for magic, suffix in _MAGIC.items() if start.startswith(magic)), None)


def _zip_name(member: zipfile.ZipInfo) -> str:
    """A Mac writes UTF-8 names without saying so, and `zipfile` then takes them for code page 437."""
    try:
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


class Archives(ExitStack):
    """Lists and opens members. Only one archive is open at a time, since a folder may hold thousands."""

    _current: tuple[Path, zipfile.ZipFile | tarfile.TarFile] | None = None

    def _tar(self, file: Path, allowance: Allowance) -> tarfile.TarFile:
        packing = _PACKED_TARS.get(str(archive_ending(file.name)))
        plain: IO[bytes] = self.enter_context(file.open("rb"))
        if packing:  # members are not read in the archive's order, and a compressed stream cannot go back
            packed, plain = DECOMPRESSORS[packing](plain), self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(allowance.reading("members", packed), plain, 1 << 22)
            plain.seek(0)
        return self.enter_context(tarfile.TarFile(fileobj=plain, errors="replace"))

    def _opened(self, file: Path, allowance: Allowance) -> zipfile.ZipFile | tarfile.TarFile:
        if self._current is None or self._current[0] != file:
            self._current = None
            self.close()
            is_zip = archive_ending(file.name) == ".zip"
            self._current = file, self.enter_context(zipfile.ZipFile(file)) if is_zip else self._tar(file, allowance)
        return self._current[1]

    def _open_member(self, file: Path, allowance: Allowance, member: Any) -> Any:
        archive = self._opened(file, allowance)
        try:
            return archive.open(member) if isinstance(archive, zipfile.ZipFile) else archive.extractfile(member)
        except (NotImplementedError, ValueError) as error:
            raise InputError(f"{file} cannot be unpacked here ({error}). Unpack it and give the folder.") from error

    def _listed(self, file: Path, allowance: Allowance) -> Iterator[tuple[str, Any]]:
        archive = self._opened(file, allowance)
        if isinstance(archive, tarfile.TarFile):
            yield from ((member.name, member) for member in archive if member.isfile() and not member.issparse())
            return
        allowance.claim("members", _unpacked_size(archive))
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise InputError(f"{file}/{member.filename} is encrypted. Unpack the archive and give the folder.")
            if not member.filename.endswith("/"):
                yield _zip_name(member), member

    def members(self, file: Path, allowance: Allowance) -> list[tuple[PurePosixPath, Callable[[], Any]]]:
        """The archive's files that are not hidden, in the order of their names, each with a way to open it."""
        try:
            listed = [
                (PurePosixPath(name.replace("\\", "/").lstrip("/")), each)
                for name, each in self._listed(file, allowance)
            ]
        except _ZIP_ERRORS as error:
            kind = "zip" if archive_ending(file.name) == ".zip" else "tar"
            raise DamagedError(f"{file} is not a whole {kind} archive ({error}). Copy or download it again.") from error
        return [
            (path, partial(self._open_member, file, allowance, member))
            for path, member in sorted(listed, key=lambda pair: pair[0].parts)
            if path.name and not any(map(is_hidden, path.parts))
        ]

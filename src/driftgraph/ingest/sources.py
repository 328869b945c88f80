"""Paths -> readable files: folders and archives are walked, compression is undone, bytes become text."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any

import chardet

from driftgraph.errors import InputError
from driftgraph.ingest.archives import DECOMPRESSORS, READ_ERRORS, Archives, archive_ending
from driftgraph.ingest.dates import Parsed
from driftgraph.ingest.folders import LeftOut, files_of
from driftgraph.ingest.refusals import DamagedError, NotTextsError
from driftgraph.ingest.unpacking import Allowance

MAX_LINE = 64 << 20
MAX_WHOLE_FILE = 256 << 20
_SMALL, _HEAD = 100_000, 16 << 20
# A short file gives too little evidence to choose among every known encoding.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "cp874"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "iso8859-2", "iso8859-7"),
    *("koi8-r", "cp866", "cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_LEAST_CONFIDENCE = 0.025
# A terminal's control codes would make chardet take a short text for a binary file.
_WITHOUT_CONTROLS = bytes.maketrans(b"\x07\x08\x0b\x0c\x1a\x1b", b" " * 6)
# Unicode sets this code point aside for a program's own use. It marks bytes that the encoding does not have.
_STRAY = "\ufdd0"
codecs.register_error("driftgraph", lambda error: (_STRAY, error.end))


def codec_name(given: str) -> str:
    try:
        return codecs.lookup(given.lower().replace("latin-", "latin")).name
    except (LookupError, ValueError) as error:
        raise InputError(f"--encoding {given} is unknown. Give a name such as cp1250, latin-2 or euc-jp.") from error


def _would_garble(data: bytes) -> bool:
    """Whether nearly all that is not ASCII here is UTF-8, which any other reading turns into "BÃ¼rger"."""
    text = data.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd") > 0


@dataclass
class Collection:
    """The files of one input, and what their readers have worked out and share, such as a list of speakers."""

    sources: dict[PurePath, "Source"] = field(default_factory=dict)
    shared: dict[object, Any] = field(default_factory=dict)


@dataclass
class Source:
    """One file. `name` is for messages; `path` is relative to the input that the user named, and includes it.

    A source keeps the start of its file once it has read it, so those in a collection are copied before use.
    """

    name: str
    path: PurePath
    opener: Callable[[], Any]
    allowance: Allowance
    given_encoding: str | None = None
    collection: Collection = field(default_factory=Collection, repr=False)
    named_date: Parsed | None = None
    stray_bytes: int = 0

    @cached_property
    def plain_path(self) -> PurePath:
        return self.path.with_suffix("") if self.path.suffix.lower() in DECOMPRESSORS else self.path

    @cached_property
    def suffix(self) -> str:
        return self.plain_path.suffix.lower()

    def beside(self, name: str) -> "Source | None":
        """Another file of the same folder, also if only this one was given."""
        if other := self.collection.sources.get(self.path.with_name(name)):
            return replace(other)
        path = Path(self.name).with_name(name)
        return single_source(path) if len(self.collection.sources) == 1 and path.is_file() else None

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as file:
                decompress = DECOMPRESSORS.get(self.path.suffix.lower())
                yield self.allowance.reading(self.name, decompress(file)) if decompress else file
        except READ_ERRORS as error:
            raise DamagedError(
                f"{self.name} cannot be read ({error}). If it is damaged or cut short, copy or download it again."
            ) from error

    @cached_property
    def head(self) -> bytes:
        with self._opened() as file:
            start = file.read(_SMALL)  # asking for megabytes costs more than reading a small file
            return start if len(start) < _SMALL else start + file.read(_HEAD - _SMALL)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with io.BytesIO(self.head) if len(self.head) < _HEAD else self._opened() as file:
            yield file

    def whole(self, limit: int = MAX_WHOLE_FILE) -> bytes:
        with self.binary() as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InputError(
                f"{self.name} is over the limit of {limit >> 20} MB for its format, which is read in one piece. "
                "Split it, or save it as JSON Lines or CSV."
            )
        return data

    @cached_property
    def encoding(self) -> str:
        if self.given_encoding:
            return self.given_encoding
        sample = self.head.translate(_WITHOUT_CONTROLS) if b"\x1b" in self.head or len(self.head) < 1000 else self.head
        known = None if sample.startswith(b"<?xml") else _ENCODINGS  # XML may declare any
        found = chardet.detect(sample, max_bytes=_HEAD, include_encodings=known, compat_names=False)
        name = found["encoding"]
        if name is None:
            raise NotTextsError(f"{self.name} is a binary file, not text. Save it as plain text, or leave it out.")
        if name == "ascii" or name.startswith("utf"):
            return "utf-8" if name == "ascii" else name
        if found["confidence"] < _LEAST_CONFIDENCE or _would_garble(self.head):
            raise InputError(
                f"The encoding of {self.name} is unclear: it is not valid UTF-8{self._first_stray()}, and reads badly "
                f"as {name}. Give --encoding utf-8 to read past stray bytes, name its encoding with --encoding, "
                "or save it as UTF-8."
            )
        return name

    def _first_stray(self) -> str:
        try:
            self.head.decode()
        except UnicodeDecodeError as error:
            line = self.head.count(b"\n", 0, error.start) + 1
            return f" (byte 0x{self.head[error.start]:02x} in line {line:,})"
        return ""

    @property
    def known_encoding(self) -> str | None:
        """The encoding, if the file has been read as text."""
        return self.__dict__.get("encoding")

    def _mended(self, text: str, characters: int) -> str:
        """Count the stray bytes. More than a few in `characters` mean that the encoding is the wrong one."""
        self.stray_bytes += text.count(_STRAY)
        if self.stray_bytes > 2 + characters // 1000:
            raise InputError(f"{self.name} cannot be read as {self.encoding}. Name its encoding with --encoding.")
        return text.replace(_STRAY, "\ufffd")

    def _too_long(self) -> InputError:
        return InputError(f"{self.name} has a line over the limit of {MAX_LINE:,} characters. Split it.")

    def lines(self, at_least: int = 0) -> Iterator[str]:
        """The file's lines, each ending in a line feed whatever the file used. `at_least` characters join several."""
        encoding, characters, self.stray_bytes = self.encoding, 0, 0
        with self.binary() as file:
            try:
                text = io.TextIOWrapper(file, encoding=encoding, errors="driftgraph")
                while line := text.read(at_least) + text.readline(MAX_LINE + 1 - at_least):
                    characters += len(line)
                    if len(line) > MAX_LINE:
                        raise self._too_long()
                    if _STRAY in line:
                        line = self._mended(line, max(characters, len(self.head)))
                    yield line.removeprefix("\ufeff")
            except (UnicodeError, LookupError) as error:
                raise InputError(
                    f"{self.name} cannot be read as {encoding} ({error}). Name its encoding with --encoding."
                ) from error

    def utf8_lines(self) -> Iterator[bytes]:
        """The lines in UTF-8, for a parser that takes bytes. What the parser rejects must go through `decoded`."""
        if self.encoding != "utf-8" or b"\n" not in self.head:
            yield from map(str.encode, self.lines())
            return
        with self.binary() as file:
            while line := file.readline(MAX_LINE + 1):
                if len(line) > MAX_LINE:
                    raise self._too_long()
                yield line

    def utf8_blocks(self, at_least: int) -> Iterator[bytes]:
        """`lines(at_least)` in UTF-8. A file that is so already is only checked."""
        if self.encoding != "utf-8" or b"\r" in self.head or self.head.startswith(codecs.BOM_UTF8):
            yield from map(str.encode, self.lines(at_least))
            return
        with self.binary() as file:
            while block := file.read(at_least) + file.readline(MAX_LINE + 1 - at_least):
                if len(block) > MAX_LINE:
                    raise self._too_long()
                if not block.isascii() and _STRAY in block.decode(errors="driftgraph"):
                    block = self.decoded(block, file.tell()).encode()
                yield block.replace(b"\r\n", b"\n") if b"\r" in block else block

    def decoded(self, line: bytes, position: int) -> str:
        """One of `utf8_lines`, which ends `position` bytes into the file."""
        return self._mended(line.decode(errors="driftgraph"), max(position, len(self.head))).removeprefix("\ufeff")

    def text(self, limit: int = MAX_WHOLE_FILE) -> str:
        self.whole(limit)
        return "".join(self.lines(_HEAD))


def single_source(path: str | Path, encoding: str | None = None) -> Source:
    return Source(str(path), PurePath(Path(path).name), partial(Path(path).open, "rb"), Allowance(Path(path)), encoding)


def collect(path: Path, encoding: str | None, archives: Archives, left_out: LeftOut) -> Collection:
    """Every file of an input, with the members of its archives."""
    encoding = encoding and codec_name(encoding)
    folder = path if path.is_dir() else path.parent
    top, depth, collection = folder.resolve().name, len(folder.parts), Collection()

    def add(name: str, relative: PurePath, opener: Callable[[], Any], allowance: Allowance) -> None:
        name = name.encode(errors="replace").decode()  # on Linux a name need not be valid text
        if relative in collection.sources:  # an archive beside the folder that it was unpacked into
            left_out("Archived files that are there twice, left out", name)
        else:
            collection.sources[relative] = Source(name, relative, opener, allowance, encoding, collection)

    for file in files_of(path, left_out):
        relative, allowance = PurePath(top, *file.parts[depth:]), Allowance(file)
        if ending := archive_ending(file.name):
            inside = relative.parent / file.name[: -len(ending)]
            for inner, opener in archives.members(file, allowance):
                below = inside.parent if inner.parts[0] == inside.name != inner.name else inside
                add(f"{file}/{inner}", below / inner, opener, allowance)
        else:
            add(str(file), relative, partial(file.open, "rb", _SMALL), allowance)
    return collection


def sources_of(path: Path, encoding: str | None = None) -> Iterator[Source]:
    """Every file of an input. An archive's member can be read only until the next source is asked for."""
    with Archives() as archives:
        yield from map(replace, collect(path, encoding, archives, lambda what, where: None).sources.values())

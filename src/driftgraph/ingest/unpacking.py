"""The one limit on every packed format: how far a file on disk may unpack, all its members and layers together."""

import io
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from driftgraph.errors import InputError

MAX_RATIO = 100
ALWAYS_ALLOWED = 32 << 20


@dataclass
class Allowance:
    file: Path
    _parts: dict[Hashable, int] = field(default_factory=dict)
    _unpacked: int = 0

    @cached_property
    def _limit(self) -> int:
        return max(ALWAYS_ALLOWED, MAX_RATIO * self.file.stat().st_size)

    def claim(self, part: Hashable, size: int) -> None:
        """A part unpacks to at least `size`. One that is read again counts once."""
        growth = max(size - self._parts.get(part, 0), 0)
        self._parts[part] = self._parts.get(part, 0) + growth
        self._unpacked += growth
        if self._unpacked > self._limit:
            raise InputError(
                f"{self.file} unpacks to over {MAX_RATIO} times its size, which only endless repetition does. "
                "If it really holds your texts, give them unpacked, as plain text or CSV."
            )

    def reading(self, part: Hashable, unpacking: IO[bytes]) -> IO[bytes]:
        """The same stream, which claims what is read of it."""
        # In large steps, since each one has to win the interpreter back from other threads.
        return io.BufferedReader(_Claiming(unpacking, self, part), 1 << 20)


class _Claiming(io.RawIOBase):
    def __init__(self, stream: Any, allowance: Allowance, part: Hashable) -> None:
        self._stream, self._allowance, self._part = stream, allowance, part

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # A reader that asks for everything at once must still be stopped in time.
        size = self._stream.readinto(memoryview(buffer)[: 1 << 22])
        self._allowance.claim(self._part, self._stream.tell())
        return size

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        while whence == io.SEEK_END and self.read(1 << 22):  # the stream finds its end by unpacking everything
            pass
        return self._stream.seek(offset, whence)

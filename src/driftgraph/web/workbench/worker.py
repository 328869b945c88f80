"""The process that carries out one order. It reads it from standard input, and writes a line for each event."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from threading import Lock, RLock, Thread
from typing import BinaryIO

import msgspec
import psutil

from driftgraph.errors import DriftgraphError
from driftgraph.progress import Advance, watched_by
from driftgraph.web.workbench.orders import Order

_SECONDS_BETWEEN_REPORTS = 0.2


class Assignment(msgspec.Struct):
    order: Order
    study: str
    app: int  # its process


class Step(msgspec.Struct, tag=True):
    """`share` is None where the amount of work is not known, and `seconds` until the step is done."""

    number: int
    name: str
    share: float | None = None
    seconds: float | None = None


class Note(msgspec.Struct, tag=True):
    text: str


class Failure(msgspec.Struct, tag=True):
    text: str


class Saving(msgspec.Struct, tag=True):
    content: str


Event = Step | Note | Failure | Saving


class Reporter:
    def __init__(self, out: BinaryIO) -> None:
        self._out, self._lock, self._numbers = out, RLock(), count()

    def send(self, event: Event) -> None:
        with self._lock:
            self._out.write(msgspec.json.encode(event) + b"\n")
            self._out.flush()

    def note(self, message: str) -> None:
        self.send(Note(message))

    def saving(self, content: str) -> None:
        self.send(Saving(content))

    @contextmanager
    def task(self, name: str, total: float | None) -> Iterator[Advance]:
        counting, done = Lock(), 0.0
        started = reported = time.monotonic()

        def advance(amount: float) -> None:
            nonlocal done, reported
            with counting:
                done += amount
                if total and time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    reported = time.monotonic()
                    self.send(Step(number, name, min(float(done / total), 1)))

        with self._lock:  # steps that start at the same time must arrive in the order of their numbers
            number = next(self._numbers)
            self.send(Step(number, name))
        yield advance
        self.send(Step(number, name, 1, time.monotonic() - started))


def _end_with(app: int) -> None:
    """A study is always wholly old or wholly new, so stopping at any moment is safe."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(app).wait()
    os._exit(1)


def main() -> None:
    reporter = Reporter(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # what a library prints must not pass for an event
    assignment = msgspec.json.decode(sys.stdin.buffer.read(), type=Assignment)
    Thread(target=_end_with, args=[assignment.app], daemon=True).start()
    try:
        with watched_by(reporter):
            assignment.order.carry_out(Path(assignment.study))
    except (DriftgraphError, OSError) as error:
        reporter.send(Failure(str(error)))
        sys.exit(1)


if __name__ == "__main__":
    main()

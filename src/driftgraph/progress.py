"""Progress bars and notes, silent unless a caller asks for them."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

Advance = Callable[[float], None]


class Watcher(Protocol):
    def note(self, message: str) -> None: ...

    def task(self, name: str, total: float | None) -> AbstractContextManager[Advance]: ...

    def saving(self, content: str) -> None: ...


class _Terminal:
    """Writes to standard error."""

    def __init__(self) -> None:
        self._lock = Lock()

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console  # a command that has nothing to say need not wait for this

        return Console(stderr=True, markup=False, highlight=False, emoji=False)

    @cached_property
    def _bars(self) -> "Progress":
        from rich.progress import Progress

        return Progress(
            console=self.console, transient=True, disable=not self.console.is_terminal, redirect_stdout=False
        )

    def note(self, message: str) -> None:
        self.console.print(printable(message), soft_wrap=True)

    def saving(self, content: str) -> None:
        """A command at the terminal tells its own outcome."""

    @contextmanager
    def task(self, name: str, total: float | None) -> Iterator[Advance]:
        """Tasks that run at the same time have a bar each."""
        started = time.perf_counter()
        with self._lock:
            bars = self._bars
            bars.start()
            row = bars.add_task(name, total=total)
        try:
            yield lambda amount: bars.advance(row, amount)
        finally:
            with self._lock:
                bars.remove_task(row)
                if not bars.tasks and not bars.disable:
                    bars.stop()
        self.console.print(f"{name}: {time.perf_counter() - started:.1f} s", style="dim")


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text with no control characters, which a terminal would obey."""
    return _CONTROL.sub("\ufffd", text)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def show_progress() -> AbstractContextManager[None]:
    """Report the progress of the work inside the block."""
    return watched_by(_Terminal())


def note(message: str) -> None:
    if watcher := _watcher.get():
        watcher.note(message)


def saving(content: str) -> None:
    """A study is about to get this `Manifest.content`. Whoever stops the work can then tell whether it did."""
    if watcher := _watcher.get():
        watcher.saving(content)


def task(name: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Draw a bar while the block runs. Any thread may call the function that this yields."""
    watcher = _watcher.get()
    return watcher.task(name, total) if watcher else nullcontext(lambda amount: None)

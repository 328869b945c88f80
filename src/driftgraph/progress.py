"""Progress bars and notes on standard error, silent unless a caller asks for them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_shown = ContextVar("shown", default=False)

Advance = Callable[[float], None]


@cache
def _console() -> "Console":
    from rich.console import Console  # a command that has nothing to say need not wait for this

    return Console(stderr=True, markup=False, highlight=False, emoji=False)


@contextmanager
def show_progress() -> Iterator[None]:
    """Report the progress of the work inside the block."""
    token = _shown.set(True)
    try:
        yield
    finally:
        _shown.reset(token)


def note(message: str) -> None:
    if _shown.get():
        _console().print(message, soft_wrap=True)


@contextmanager
def task(name: str, total: float | None = None) -> Iterator[Advance]:
    """Draw a bar while the block runs. Any thread may call the function that this yields."""
    if not _shown.get():
        yield lambda amount: None
        return
    from rich.progress import Progress

    console, started = _console(), time.perf_counter()
    with Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False) as bar:
        row = bar.add_task(name, total=total)
        yield lambda amount: bar.advance(row, amount)
    console.print(f"{name}: {time.perf_counter() - started:.1f} s", style="dim")


stage = task

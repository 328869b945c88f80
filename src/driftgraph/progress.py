"""Progress bars and notes on standard error, silent unless a caller asks for them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console

_console: ContextVar[Console | None] = ContextVar("console", default=None)

Advance = Callable[[float], None]


@contextmanager
def show_progress() -> Iterator[None]:
    """Report the progress of the work inside the block."""
    token = _console.set(Console(stderr=True, markup=False, highlight=False, emoji=False))
    try:
        yield
    finally:
        _console.reset(token)


def note(message: str) -> None:
    if console := _console.get():
        console.print(message, soft_wrap=True)


@contextmanager
def stage(name: str, total: float | None = None) -> Iterator[Advance]:
    """Draw a bar while the block runs. Any thread may call the function that this yields."""
    console = _console.get()
    if console is None:
        yield lambda amount: None
        return
    from rich.progress import Progress

    started = time.perf_counter()
    with Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False) as bar:
        task = bar.add_task(name, total=total)
        yield lambda amount: bar.advance(task, amount)
    console.print(f"{name}: {time.perf_counter() - started:.1f} s", style="dim")

"""Threads whose results do not depend on how many there are."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from itertools import count
from threading import Event
from typing import Any, Self, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
# `thread_map`, or its like on a cluster.
Spread = Callable[..., Iterator[Any]]


def cores() -> int:
    """The number of threads to use: DRIFTGRAPH_THREADS, or every core that this process may run on."""
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, int(os.environ.get("DRIFTGRAPH_THREADS") or available or 1))


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """BLAS rounds differently on each number of threads, so the work is split by `thread_map` instead."""
    import numpy  # noqa: F401  (only a library that is loaded can be limited)
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield


def in_order(submit: Callable[[Item], Future[Result]], items: Iterable[Item], ahead: int) -> Iterator[Result]:
    """Yield the items' results in order, taking up at most `ahead` items before their results are asked for."""
    pending: deque[Future[Result]] = deque()
    for item in items:
        pending.append(submit(item))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def thread_map(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    ahead: int = 0,
    on_failure: Callable[[], None] = lambda: None,
    threads: int = 0,
) -> Iterator[Result]:
    """`map` on threads. After an error or Ctrl-C, `on_failure` can tell long work to stop before it is waited for."""
    pool = ThreadPoolExecutor(threads := threads or cores())
    try:
        yield from in_order(lambda item: pool.submit(work, item), items, ahead or 2 * threads)
    except BaseException:
        on_failure()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def read_ahead(items: Iterator[Item], ahead: int = 2) -> Generator[Item]:
    """The same items, made on another thread while the caller works on the earlier ones. None may be None."""
    take = partial(copy_context().run, partial(next, items, None))
    with ThreadPoolExecutor(1) as pool:
        made = in_order(lambda _: pool.submit(take), count(), ahead)
        yield from iter(partial(next, made), None)


class Background:
    """Does jobs in turn on another thread, so that cores which one chain of steps leaves idle work on a second.

    Leaving the block waits for them. After an error, here or there, `stopped` tells long work to give up.
    """

    def __init__(self) -> None:
        self.stopped, self._thread, self._jobs = Event(), ThreadPoolExecutor(1), list[Future[Any]]()

    def _unless_stopped(self, job: Callable[[], Result]) -> Result | None:
        try:
            return None if self.stopped.is_set() else job()
        except BaseException:
            self.stopped.set()
            raise

    def add(self, job: Callable[[], Result]) -> Callable[[], Result]:
        """The function that comes back waits for this job's result, or raises its error or that of an earlier one."""
        self._jobs.append(self._thread.submit(copy_context().run, self._unless_stopped, job))
        wait = partial(self._wait, len(self._jobs))
        if cores() == 1:
            wait()
        return wait

    def _wait(self, jobs: int) -> Any:
        return [None, *(job.result() for job in self._jobs[:jobs])][-1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        try:
            if failure is None:
                self._wait(len(self._jobs))
        finally:
            self.stopped.set()
            self._thread.shutdown()


def slices(size: int, step: int) -> list[slice]:
    """Cut `range(size)` into pieces of `step`."""
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]

"""Threads whose results do not depend on how many there are."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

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
    work: Callable[[Item], Result], items: Iterable[Item], ahead: int = 0, on_failure: Callable[[], None] = lambda: None
) -> Iterator[Result]:
    """`map` on threads. After an error or Ctrl-C, `on_failure` can tell long work to stop before it is waited for."""
    pool = ThreadPoolExecutor(cores())
    try:
        yield from in_order(lambda item: pool.submit(work, item), items, ahead or 2 * cores())
    except BaseException:
        on_failure()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def slices(size: int, step: int) -> list[slice]:
    """Cut `range(size)` into pieces of `step`."""
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]

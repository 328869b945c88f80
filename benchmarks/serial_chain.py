"""The longest chain of steps that must wait for each other, as a share of the job's processor time.

No number of cores makes the job shorter than that chain. Each thread keeps a clock of processor time. A task starts at
the clock of whoever submitted it, and whoever waits for it is set forward to its end. The embedded database's own
threads are added to the chain whole. Waiting for Python's global lock is not counted, so real runs gain less.
"""

import argparse
import os
import tempfile
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from harness import report

# isort: split
import driftgraph

_thread, _spent = threading.local(), []
_submit, _result = ThreadPoolExecutor.submit, Future.result


def clock():
    return getattr(_thread, "ahead", 0) + time.thread_time()


def set_clock(seconds):
    _thread.ahead = seconds - time.thread_time()


def submit(pool, work, *arguments):
    submitted, ended = clock(), []

    def clocked():
        # A pool of one thread does its tasks in turn.
        set_clock(started := max(submitted, getattr(pool, "free_at", 0) if pool._max_workers == 1 else 0))
        began = time.thread_time()
        try:
            return work(*arguments)
        finally:
            _spent.append(time.thread_time() - began)
            pool.free_at = max(started, clock())
            ended.append(clock())

    future = _submit(pool, clocked)
    future.ended = ended
    return future


def result(future, timeout=None):
    value = _result(future, timeout)
    set_clock(max([clock(), *getattr(future, "ended", ())]))
    return value


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--period", default="7")
    parser.add_argument("--threads", default="16", help="which bounds how far work is taken up ahead")
    args = parser.parse_args()
    os.environ["DRIFTGRAPH_THREADS"] = args.threads
    ThreadPoolExecutor.submit, Future.result = submit, result
    with tempfile.TemporaryDirectory() as folder:
        driftgraph.run(Path(folder, "study"), args.corpus, period=args.period).close()
        total = time.process_time()
        chain = clock() + total - time.thread_time() - sum(_spent)
    report("chain", seconds=chain, processor_seconds=total, share=chain / total)


if __name__ == "__main__":
    main()

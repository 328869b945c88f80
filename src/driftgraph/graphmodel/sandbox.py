"""A user's query runs in a process of its own, which is ended if it takes too long or too much memory."""

import json
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

import psutil

from driftgraph import errors
from driftgraph.errors import QueryError
from driftgraph.graphmodel.cypher_text import bound
from driftgraph.graphmodel.guard import checked_text
from driftgraph.graphmodel.request import MAX_MEMORY, Address, Answer, Request, too_large, too_slow

_COMMAND = (sys.executable, "-P", "-m", "driftgraph.graphmodel.worker")
_SECONDS_TO_START = 2


def _plain(value: Any) -> Any:
    """What JSON is to hold for a value that it does not know, such as a set or a column of a data frame."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise QueryError(f"A parameter is of type {type(value).__name__}. Give text, numbers, or lists or dicts of them.")


def _family(process_id: int) -> list[psutil.Process]:
    """A process and its descendants. In a virtual environment on Windows, python.exe only launches the real one."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(process_id)
        return [process, *process.children(recursive=True)]
    return []


def _memory(process_id: int) -> int:
    used = 0
    for process in _family(process_id):
        with suppress(psutil.Error):
            used += process.memory_info().rss
    return used


def _exchange(sent: bytes, seconds: float) -> bytes:
    """Start a worker, and watch it while a thread feeds it the request and takes its answer."""
    deadline = time.monotonic() + seconds + _SECONDS_TO_START
    with (
        subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as worker,
        ThreadPoolExecutor(1) as pool,
    ):
        talk = pool.submit(worker.communicate, sent)
        try:
            while wait([talk], timeout=0.05).not_done:
                if time.monotonic() > deadline:
                    raise too_slow(seconds)
                if _memory(worker.pid) > MAX_MEMORY:
                    raise too_large()
        finally:
            for process in _family(worker.pid) if worker.returncode is None else ():
                with suppress(psutil.Error):
                    process.kill()
    if worker.returncode:
        raise QueryError("The query crashed its process. The study is unharmed; write the query another way.")
    return talk.result()[0]


def run_user_query(
    address: Address, cypher: str, parameters: Mapping[str, Any], max_rows: int, seconds: float
) -> Answer:
    """Run one query that only reads, with `$study` bound."""
    cypher = checked_text(cypher)
    request = Request(address, cypher, bound(cypher, {**parameters, "study": address.study}), max_rows, seconds)
    answer = json.loads(
        _exchange(json.dumps(vars(request) | {"address": vars(address)}, default=_plain).encode(), seconds)
    )
    if "error" in answer:
        raise getattr(errors, answer["error"])(answer["message"])
    return answer

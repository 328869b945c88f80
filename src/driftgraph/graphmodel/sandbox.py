"""A user's query runs in a process of its own, which is ended if it takes too long or too much memory."""

import json
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import psutil

from driftgraph.errors import DatabaseError, QueryError
from driftgraph.graphmodel.guard import checked_text

MAX_MEMORY = 1 << 30


def run_user_query(
    address: Mapping[str, str], cypher: str, parameters: Mapping[str, Any], max_rows: int, seconds: float
) -> dict[str, Any]:
    """The `columns` and `rows` of a read-only query, and whether it had `more` than `max_rows`."""
    request = {**address, "cypher": checked_text(cypher), "max_rows": max_rows, "seconds": seconds}
    request["parameters"] = {**parameters, "study": address["study"]}
    sent: bytes | None = json.dumps(request).encode()
    command = [sys.executable, "-P", "-m", "driftgraph.graphmodel.worker"]
    deadline = time.monotonic() + seconds + 1
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as worker:
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    output, _ = worker.communicate(sent, timeout=0.05)
                    break
                sent = None
                if time.monotonic() > deadline:
                    raise QueryError(f"The query ran past the limit of {seconds:g} s. Narrow it, or add a LIMIT.")
                with suppress(psutil.NoSuchProcess):
                    if psutil.Process(worker.pid).memory_info().rss > MAX_MEMORY:
                        raise QueryError(f"The query needs over {MAX_MEMORY >> 20} MB of memory, the limit. Narrow it.")
        finally:
            worker.kill()
    if worker.returncode:
        raise QueryError("The query crashed its process. The study is unharmed; write the query another way.")
    answer: dict[str, Any] = json.loads(output)
    if "error" in answer:
        raise (DatabaseError if answer["unreachable"] else QueryError)(answer["error"])
    return answer

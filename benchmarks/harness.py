"""What the benchmarks share: timing a command, and printing a row of results."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

# These pin BLAS to a slower code path on some machines. Both sides of every comparison run without them.
for _name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(_name, None)

DRIFTGRAPH = (sys.executable, "-m", "driftgraph")


@dataclass
class Timed:
    output: str
    progress: str
    seconds: float
    peak_gb: float

    @property
    def json(self):
        return json.loads(self.output)

    @property
    def stages(self):
        lines = (line.removesuffix(" s").rpartition(": ") for line in self.progress.splitlines() if line.endswith(" s"))
        return {name: float(seconds) for name, _, seconds in lines}


def timed(*command, **environment):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as progress:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=progress, env=os.environ | environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        progress.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{progress.read()}")
        return Timed(
            output.read(), progress.read(), seconds, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
        )


def report(name, **figures):
    rounded = {key: round(float(value), 4) if isinstance(value, float) else value for key, value in figures.items()}
    print(name, json.dumps(rounded, ensure_ascii=False), flush=True)


@contextmanager
def neo4j(release="5.26.30"):
    """A server of its own, started as the tests start one."""
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    import neo4j_server

    with tempfile.TemporaryDirectory() as home, closing(neo4j_server.start(release, Path(home))) as server:
        yield server


def clocked(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started

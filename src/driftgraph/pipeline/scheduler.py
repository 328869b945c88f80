"""The same steps on Dask distributed. Workers reach the study through a shared file system."""

import io
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from driftgraph.arrays import mapped
from driftgraph.errors import StudyError
from driftgraph.ingest.extras import import_extra
from driftgraph.parallel import Spread, in_order, single_threaded_blas, thread_map


def _pack(work: Callable[[Any], Any]) -> bytes:
    """Pickle a step, with a whole memory-mapped array as the name of its file."""
    import cloudpickle

    class Packer(cloudpickle.Pickler):
        def persistent_id(self, value: Any) -> str | None:
            file = value.base if isinstance(value, np.ndarray) else None
            return str(file.filename) if isinstance(file, np.memmap) and file.shape == value.shape else None

    Packer(packed := io.BytesIO()).dump(work)
    return packed.getvalue()


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, name: str) -> np.ndarray:
        if not Path(name).exists():
            raise StudyError(f"A worker cannot see {name}. Keep the study on a file system that all workers share.")
        return mapped(Path(name))


@lru_cache(maxsize=1)
def _unpack(packed: bytes) -> Callable[[Any], Any]:
    return _Unpacker(io.BytesIO(packed)).load()


def _run(packed: bytes, item: bytes) -> Any:
    with single_threaded_blas():
        return _unpack(packed)(pickle.loads(item))


def _workers_map(client: Any, work: Callable[[Any], Any], items: Iterable[Any], ahead: int = 0) -> Iterator[Any]:
    """Dask gives a lost worker's tasks to another, which starts them afresh."""
    packed = client.submit(bytes, _pack(work), pure=False)
    ahead = ahead or 4 * sum(client.nthreads().values())
    return in_order(lambda item: client.submit(_run, packed, pickle.dumps(item), pure=False), items, ahead)


@contextmanager
def spreading(address: str | None) -> Iterator[Spread]:
    """A way to share out steps: over the workers of the scheduler at `address`, or else over this machine's cores."""
    if address is None:
        yield thread_map
        return
    distributed = import_extra("distributed", "cluster", "--scheduler")
    remedy = "Check it and run again: finished periods are kept."
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StudyError(f"The scheduler at {address} cannot be reached ({error}). {remedy}") from error
    try:
        with client:
            client.wait_for_workers(1, timeout=120)
            yield partial(_workers_map, client)
    except (TimeoutError, distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
        raise StudyError(f"The scheduler at {address} failed ({error}). {remedy}") from error

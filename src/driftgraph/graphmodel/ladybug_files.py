"""Opening an embedded database. Kept apart so that the process for a user's query starts quickly."""

from pathlib import Path
from typing import cast

import ladybug

from driftgraph.errors import OutOfMemoryError
from driftgraph.memory import address_limit, is_out_of_memory, out_of_memory
from driftgraph.windows import narrow_path

FILE_NAME = "graph.lbdb"
VERSION = ladybug.__version__
_SPARE = 32 << 20
_SHARE_OF_ADDRESSES = 8  # for the pages in memory; two versions of a study may be open, beside all the other work


def open_database(path: Path | str, read_only: bool, threads: int, memory: int, growth: int = 0) -> ladybug.Database:
    """Ladybug reserves addresses for its `memory`, and for the largest size that the file may reach: a power of 2.

    So it is told no more than the file's size and its `growth`, in bytes.
    """
    file, limit = Path(path), address_limit()
    largest = (file.stat().st_size if file.exists() else 0) + growth + _SPARE
    try:
        return ladybug.Database(
            cast(Path, narrow_path(file)),
            read_only=read_only,
            max_num_threads=threads,
            buffer_pool_size=min(memory, max(limit // _SHARE_OF_ADDRESSES, growth)) if limit else memory,
            max_db_size=1 << largest.bit_length(),
        )
    except RuntimeError as error:
        if is_out_of_memory(error):
            raise OutOfMemoryError(f"The graph cannot be opened. {out_of_memory()}") from error
        raise

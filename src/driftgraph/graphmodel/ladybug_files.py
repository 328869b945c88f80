"""Opening an embedded database. Kept apart so that the process for a user's query starts quickly."""

from pathlib import Path

import ladybug

FILE_NAME = "graph.lbdb"
VERSION = ladybug.__version__


def open_database(path: Path | str, read_only: bool, threads: int, memory: int) -> ladybug.Database:
    # Ladybug reserves address space for its largest allowed size, 8 TB by default, which `ulimit -v` refuses.
    return ladybug.Database(
        path, read_only=read_only, max_num_threads=threads, buffer_pool_size=memory, max_db_size=1 << 35
    )

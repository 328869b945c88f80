"""Opening an embedded database. Kept apart so that the process for a user's query starts quickly."""

from pathlib import Path
from typing import cast

import ladybug

from driftgraph.windows import narrow_path

FILE_NAME = "graph.lbdb"
VERSION = ladybug.__version__


def open_database(path: Path | str, read_only: bool, threads: int, memory: int) -> ladybug.Database:
    # Ladybug reserves address space for its largest allowed size, 8 TB by default, which `ulimit -v` refuses.
    return ladybug.Database(
        cast(Path, narrow_path(Path(path))),
        read_only=read_only,
        max_num_threads=threads,
        buffer_pool_size=memory,
        max_db_size=1 << 35,
    )

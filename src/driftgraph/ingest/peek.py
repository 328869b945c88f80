"""Quick looks at an input, for showing what was understood of it."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pandas as pd

from driftgraph.errors import InputError
from driftgraph.ingest.formats import FORMATS, table
from driftgraph.ingest.formats.recognition import first_table, format_of
from driftgraph.ingest.options import Reading
from driftgraph.ingest.sources import sources_of

_MOST_FILES = 50


def peek(inputs: Sequence[Path], options: Reading, rows: int = 5) -> pd.DataFrame | None:
    """The first rows, as strings, of the first input that is a table, whether or not it has a text column."""
    for path in inputs:
        with suppress(InputError):
            for source in islice(sources_of(Path(path), options.encoding), _MOST_FILES):
                if (name := format_of(source, options)) and FORMATS[name].is_table:
                    found = first_table(source, name, None, (*table.TEXT_NAMES, *table.DATE_NAMES))
                    cells = [{str(n): table.cell_text(c) for n, c in row.items()} for _, row in islice(found, rows)]
                    return pd.DataFrame(cells, dtype="str").fillna("")
    return None

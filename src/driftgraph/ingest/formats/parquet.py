"""Parquet tables."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from driftgraph.errors import InputError
from driftgraph.ingest.formats import table
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.sources import Source


def _rows(source: Source) -> Iterator[table.Row]:
    with source.binary() as file:
        try:
            rows = (row for batch in pq.ParquetFile(file).iter_batches(512) for row in batch.to_pylist())
            yield from ((f"row {number}", row) for number, row in enumerate(rows, 1))
        except pa.ArrowException as error:
            raise InputError(f"{source.name} is not a whole Parquet file ({error}). Write it again.") from error


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    return table.records(source.name, _rows(source), options, report)

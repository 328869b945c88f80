"""Parquet tables."""

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from driftgraph.errors import InputError
from driftgraph.ingest.formats import rows, table
from driftgraph.ingest.records import Report
from driftgraph.ingest.refusals import DamagedError
from driftgraph.ingest.sources import Source


def _decoded(source: Source, row: dict[Any, Any], wanted: list[Any]) -> dict[Any, Any]:
    """Hive and Impala store strings as plain bytes. Other bytes, such as a page's image, are no field."""
    for column, cell in row.items():
        if isinstance(cell, bytes):
            try:
                row[column] = cell.decode(source.given_encoding or "utf-8")
            except UnicodeError as error:
                if column in wanted:
                    raise InputError(
                        f"{source.name} has bytes in {column!r} that are not {source.given_encoding or 'UTF-8'}. "
                        "Name their encoding with --encoding."
                    ) from error
                row[column] = None
    return row


def _batches(source: Source, opened: pq.ParquetFile, wanted: list[Any]) -> Iterator[pa.RecordBatch]:
    """Parquet stores a repeated value once, so the texts may be far more than the pages that the file declares."""
    groups = map(opened.metadata.row_group, range(opened.num_row_groups))
    part, size = (source.name, "rows"), 0
    source.allowance.claim(part, sum(group.total_byte_size for group in groups))
    for batch in opened.iter_batches(512):
        size += batch.select(wanted).nbytes
        source.allowance.claim(part, size)
        yield batch


def _rows(source: Source, given: str | None, usual: Sequence[str]) -> Iterator[table.Row]:
    with source.binary() as file:
        try:
            opened = pq.ParquetFile(file)
            wanted = table.find_columns(opened.schema_arrow.names, given, usual)[:1]
            found = (row for batch in _batches(source, opened, wanted) for row in batch.to_pylist())
            for number, row in enumerate(found, 1):
                yield f"row {number}", _decoded(source, rows.flat(row), wanted)
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise DamagedError(f"{source.name} is not a whole Parquet file ({error}). Write it again.") from error


def tables(source: Source, given: str | None, usual: Sequence[str], report: Report) -> Iterator[Iterator[table.Row]]:
    yield _rows(source, given, usual)

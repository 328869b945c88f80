"""Dated documents as one compressed Arrow file, so that a study never needs its inputs again."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import orjson
import pyarrow as pa

from driftgraph.ingest.dates import Date
from driftgraph.ingest.records import Annotation, Document, Record

_SCHEMA = pa.schema(
    {
        "content": pa.large_binary(),
        "annotated": pa.bool_(),
        "tokenized": pa.bool_(),
        "start": pa.float64(),
        "end": pa.float64(),
        "date": pa.string(),
        "source": pa.string(),
        "metadata": pa.binary(),
    }
)
_BATCH_BYTES = 4 << 20


def _row(document: Document) -> tuple[bytes, bool, bool, float, float, str, str, bytes]:
    record = document.record
    text = record.content
    content = text.to_bytes() if isinstance(text, Annotation) else text.encode(errors="replace")
    annotated = isinstance(text, Annotation)
    return content, annotated, record.tokenized, *document.date, document.source, orjson.dumps(record.metadata)


def storing(documents: Iterable[Document], file: Path) -> Iterator[Document]:
    """Pass the documents on, and write each to `file`. It is complete once the last has been taken."""
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with file.open("wb") as opened, pa.ipc.new_file(opened, _SCHEMA, options=options) as writer:

        def write(rows: list[tuple]) -> None:
            if rows:
                writer.write_batch(pa.record_batch(list(map(list, zip(*rows, strict=True))), _SCHEMA))

        with ThreadPoolExecutor(1) as compressing:
            rows: list[tuple] = []
            size, written = 0, Future[None]()
            written.set_result(None)
            for document in documents:
                rows.append(_row(document))
                size += 200 + len(rows[-1][0])
                if size > _BATCH_BYTES:
                    written.result()
                    rows, size, written = [], 0, compressing.submit(write, rows)
                yield document
            written.result()
        write(rows)


def stored_documents(file: Path) -> Iterator[Document]:
    with pa.OSFile(str(file)) as opened:
        reader = pa.ipc.open_file(opened)
        for number in range(reader.num_record_batches):
            columns = (column.to_pylist() for column in reader.get_batch(number).columns)
            for content, annotated, tokenized, start, end, date, source, metadata in zip(*columns, strict=True):
                text = Annotation.from_bytes(content) if annotated else content.decode()
                record = Record(text, date, orjson.loads(metadata), tokenized=tokenized)
                yield Document(record, Date(start, end, date), source)

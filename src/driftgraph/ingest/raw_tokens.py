"""The first pass over the documents: their tokens on disk, in the order of the input, with numbered spellings."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from driftgraph.arrays import ArrayWriter, mapped
from driftgraph.errors import InputError
from driftgraph.ingest import scanner
from driftgraph.ingest.corpus import FIELD_PREFIX
from driftgraph.ingest.languages import segmented_documents
from driftgraph.ingest.records import Annotation, Document, Report
from driftgraph.ingest.tokenizer import Tokens, scan_texts, tokenize
from driftgraph.parallel import Spread, read_ahead, thread_map
from driftgraph.progress import Advance
from driftgraph.simd import kernel

MAX_TOKENS = 3_500_000_000
COLUMNS = {"numbers": np.int32, "starts": np.uint32, "lengths": np.uint8, "gaps": np.uint8}
_BATCH_BYTES = 4 << 20
_BATCHES_AT_ONCE = 10

# A batch's tokens, its documents, and how often each of its labels occurs.
_Counted = tuple[Tokens, pd.DataFrame, np.ndarray]


@dataclass
class RawTokens:
    """Token `i` is `labels[numbers[i]]`, and `counts` says how often each label occurs. `folder` has the COLUMNS.

    A row of `documents` has `size` tokens from `first`, and `bytes` of `text_file` from `offset`.
    """

    folder: Path
    text_file: Path
    language: str | None  # whose rules split the plain texts
    documents: pd.DataFrame
    labels: pa.Array
    counts: np.ndarray

    def column(self, name: str) -> np.ndarray:
        return mapped(self.folder / name)

    def digests(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A number for each document that depends on its words and sentences alone, and how many words it has.

        `codes` has a hash of each label's word, or 0 if it is no word.
        """
        digests, words = np.zeros((2, len(self.documents)), np.int64)
        sizes = self.documents["size"].to_numpy().copy()
        _digest(self.column("numbers"), self.column("gaps"), codes, sizes, digests, words)
        return digests, words


@kernel
def _digest(
    numbers: np.ndarray, gaps: np.ndarray, codes: np.ndarray, sizes: np.ndarray, digests: np.ndarray, words: np.ndarray
) -> None:
    at = 0
    for document in range(len(sizes)):
        digest, count, inside = 0, 0, False
        for _ in range(sizes[document]):
            if codes[numbers[at]]:
                digest, inside = (digest ^ digest >> 29 ^ codes[numbers[at]]) * 0x2545F4914F6CDD1D, True
                count += 1
            if inside and gaps[at] & scanner.AFTER_STOP:
                digest, inside = digest + 1, False
            at += 1
        digests[document], words[document] = digest, count


def batches(
    documents: Iterable[Document], language: str | None, report: Report | None = None
) -> Iterator[list[Document]]:
    """Runs of a few megabytes of documents, all plain or all annotated."""
    batch: list[Document] = []
    size = 0
    for document in segmented_documents(documents, language, report or Report()):
        record = document.record
        if batch and (size > _BATCH_BYTES or type(record.content) is not type(batch[0].record.content)):
            yield batch
            batch, size = [], 0
        batch.append(document)
        content = record.content
        size += 100 + (len(content) if isinstance(content, str) else len(content.text) + len(content.labels) // 4)
    if batch:
        yield batch


def _strings(values: Sequence[str | None]) -> pd.api.extensions.ExtensionArray:
    return pd.array(pa.array(values, pa.large_string()), "str")


def _describe(batch: list[Document], tokens: Tokens) -> pd.DataFrame:
    dates = [document.date for document in batch]
    fields = [document.record.metadata for document in batch]
    table = {
        "start": np.array([date.start for date in dates], float),
        "end": np.array([date.end for date in dates], float),
        "date": _strings([date.label for date in dates]),
        "source": _strings([document.source for document in batch]),
        "bytes": np.fromiter(map(len, tokens.texts), np.int64),
        "annotated": isinstance(batch[0].record.content, Annotation),
        "tokenized": [document.record.tokenized for document in batch],
    }
    for name in dict.fromkeys(chain.from_iterable(fields)):
        table[FIELD_PREFIX + name] = _strings([each.get(name) for each in fields])
    return pd.DataFrame(table)


class _Numbering:
    """Turns each batch's own numbers into those of the whole corpus, several batches at a time."""

    def __init__(self, numbers: ArrayWriter) -> None:
        self.labels, self.counts = pa.array([], pa.large_string()), np.zeros(0, np.int64)
        self._numbers, self._waiting = numbers, list[tuple[pa.Array, np.ndarray, np.ndarray]]()

    def add(self, labels: pa.Array, numbers: np.ndarray, counts: np.ndarray) -> None:
        self._waiting.append((labels, numbers, counts))
        if len(self._waiting) == _BATCHES_AT_ONCE:
            self.flush()

    def flush(self) -> None:
        # The known labels come first, and so keep their numbers.
        encoded = pa.concat_arrays([self.labels, *(labels for labels, _, _ in self._waiting)]).dictionary_encode()
        renumbered, self.labels = encoded.indices.to_numpy()[len(self.labels) :], encoded.dictionary
        self.counts = np.pad(self.counts, (0, len(self.labels) - len(self.counts)))
        for labels, numbers, counts in self._waiting:
            own, renumbered = np.split(renumbered, [len(labels)])
            np.add.at(self.counts, own, counts)
            self._numbers.append(own.take(numbers))
        self._waiting.clear()


def _counted(tokens: Tokens, table: pd.DataFrame) -> _Counted:
    return tokens, table.assign(size=tokens.sizes), np.bincount(tokens.numbers, minlength=len(tokens.labels))


def _written(counted: Iterable[_Counted], folder: Path, text_file: Path, language: str | None) -> RawTokens:
    tables: list[pd.DataFrame] = []
    folder.mkdir()
    with ExitStack() as stack:
        writers = {name: stack.enter_context(ArrayWriter(folder / name, dtype)) for name, dtype in COLUMNS.items()}
        numbering = _Numbering(writers.pop("numbers"))
        for tokens, table, counts in counted:
            numbering.add(tokens.labels, tokens.numbers, counts)
            for name, writer in writers.items():
                writer.append(getattr(tokens, name))
            tables.append(table.assign(batch=len(tables)))
            if writers["starts"].size > MAX_TOKENS:
                raise InputError(f"The texts are over the limit of {MAX_TOKENS:,} tokens. Choose some with --where.")
        numbering.flush()
    documents = pd.concat(tables, ignore_index=True)
    documents["first"] = documents["size"].cumsum() - documents["size"]
    documents["offset"] = documents["bytes"].cumsum() - documents["bytes"]
    return RawTokens(folder, text_file, language, documents, numbering.labels, numbering.counts)


def first_pass(
    documents: Iterable[Document],
    language: str | None,
    report: Report,
    folder: Path,
    text_file: Path,
    advance: Advance,
    spread: Spread,
) -> RawTokens:
    def work(batch: list[Document]) -> _Counted:
        tokens = tokenize([document.record for document in batch], language)
        return _counted(tokens, _describe(batch, tokens))

    def keeping_text(read: Iterable[list[Document]]) -> Iterator[_Counted]:
        for tokens, table, counts in spread(work, read):
            text.append(np.frombuffer(b"".join(tokens.texts), np.uint8))
            advance(len(tokens.numbers))
            yield tokens, table, counts

    with ArrayWriter(text_file, np.uint8) as text, closing(read_ahead(batches(documents, language, report))) as read:
        return _written(keeping_text(read), folder, text_file, language)


def retokenized(raw: RawTokens, language: str | None) -> RawTokens:
    """What the first pass would have given, had it known the language. Annotated texts keep their tokens."""

    def work(batch: pd.DataFrame) -> _Counted:
        if not batch["annotated"].iloc[0]:
            text, extents = mapped(raw.text_file), batch[["offset", "bytes"]].to_numpy().tolist()
            texts = [text[offset : offset + size].tobytes() for offset, size in extents]
            return _counted(scan_texts(texts, batch["tokenized"].tolist(), language), batch)
        first, sizes = batch["first"].iloc[0], batch["size"].to_numpy()
        numbers, starts, lengths, gaps = (raw.column(name)[first : first + sizes.sum()].copy() for name in COLUMNS)
        numbers, used = pd.factorize(numbers)
        return _counted(Tokens([], raw.labels.take(used), numbers, starts, lengths, gaps, sizes), batch)

    counted = thread_map(work, (batch for _, batch in raw.documents.groupby("batch")))
    return _written(counted, raw.folder / "again", raw.text_file, language)

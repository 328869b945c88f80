"""Documents -> a corpus folder, in two streaming passes.

The first tokenizes and numbers spellings as they come. The second knows the whole vocabulary, and writes
word ids with the documents in order of date and content, so that the order of the input does not matter.
"""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict
from hashlib import blake2b
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from driftgraph.arrays import ArrayWriter, mapped, ranges
from driftgraph.errors import InputError
from driftgraph.ingest import scanner
from driftgraph.ingest.corpus import END, FIELD_PREFIX
from driftgraph.ingest.languages import segmented_documents
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Document, Form, Report, form_of
from driftgraph.ingest.tokenizer import Tokens, tokenize
from driftgraph.ingest.vocabulary import Normalizer, Vocabulary, build_vocabulary
from driftgraph.parallel import Spread, read_ahead, thread_map
from driftgraph.progress import Advance
from driftgraph.simd import kernel

MAX_TOKENS = 3_500_000_000
_BATCH_BYTES = 4 << 20
_BATCH_TOKENS = 1 << 20
_BATCHES_AT_ONCE = 10
_RAW = {"numbers": np.int32, "starts": np.uint32, "lengths": np.uint8, "gaps": np.uint8}
_FINAL = {"tokens": np.int32, "starts": np.uint32, "lengths": np.uint8}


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
        "size": tokens.sizes,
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


def _first_pass(
    documents: Iterable[Document], language: str | None, report: Report, folder: Path, advance: Advance, spread: Spread
) -> tuple[pd.DataFrame, list[Form], np.ndarray]:
    def work(batch: list[Document]) -> tuple[Tokens, pd.DataFrame, np.ndarray]:
        tokens = tokenize([document.record for document in batch], language)
        return tokens, _describe(batch, tokens), np.bincount(tokens.numbers, minlength=len(tokens.labels))

    tables = []
    with ExitStack() as stack:
        text = stack.enter_context(ArrayWriter(folder / "text.npy", np.uint8))
        raw = {name: stack.enter_context(ArrayWriter(folder / "raw" / name, dtype)) for name, dtype in _RAW.items()}
        numbering = _Numbering(raw.pop("numbers"))
        read = stack.enter_context(closing(read_ahead(batches(documents, language, report))))
        for tokens, table, counts in spread(work, read):
            numbering.add(tokens.labels, tokens.numbers, counts)
            for name, writer in raw.items():
                writer.append(getattr(tokens, name))
            text.append(np.frombuffer(b"".join(tokens.texts), np.uint8))
            tables.append(table)
            advance(len(tokens.numbers))
            if raw["starts"].size > MAX_TOKENS:
                raise InputError(f"The texts are over the limit of {MAX_TOKENS:,} tokens. Choose some with --where.")
        numbering.flush()
    return pd.concat(tables, ignore_index=True), list(map(form_of, numbering.labels.to_pylist())), numbering.counts


def _join(words: np.ndarray, starts: np.ndarray, lengths: np.ndarray, first: int, size: int, word: int) -> None:
    last = first + size - 1
    lengths[first] = min(int(starts[last]) + int(lengths[last]) - int(starts[first]), scanner.MAX_TOKEN_BYTES)
    words[first], words[first + 1 : last + 1] = word, -1


class _Encoder:
    """The second pass over a run of documents."""

    def __init__(self, folder: Path, vocabulary: Vocabulary) -> None:
        self.folder = folder
        self.vocabulary = vocabulary
        self.keys = vocabulary.words["key"].tolist()
        self.id_of = {key: word for word, key in enumerate(self.keys)}
        self.term_sizes = sorted(set(map(len, vocabulary.terms)), reverse=True)
        self.term_openings = [term[0] * len(self.keys) + term[1] for term in vocabulary.terms]

    def _join_words(self, words: np.ndarray, starts: np.ndarray, lengths: np.ndarray, gaps: np.ndarray) -> None:
        # "inter- national" is a line break that lost its line, if the corpus also has "international".
        for at in np.flatnonzero(gaps == scanner.AFTER_LOOSE_HYPHEN).tolist():
            if min(words[at], words[at + 1]) >= 0:
                whole = self.id_of.get(self.keys[words[at]] + self.keys[words[at + 1]])
                if whole is not None:
                    _join(words, starts, lengths, at, 2, whole)
        if self.term_openings:
            pairs = words[:-1].astype(np.int64) * len(self.keys) + words[1:]
            for at in np.flatnonzero(np.isin(pairs, self.term_openings)).tolist():
                for size in self.term_sizes:
                    term = self.vocabulary.terms.get(tuple(words[at : at + size].tolist()))
                    if term is not None and not (gaps[at : at + size - 1] & scanner.AFTER_STOP).any():
                        _join(words, starts, lengths, at, size, term)
                        break

    def __call__(self, documents: pd.DataFrame) -> tuple[dict[str, np.ndarray], np.ndarray, np.ndarray, np.ndarray]:
        sizes = documents["size"].to_numpy()
        places = ranges(documents["first"].to_numpy(), sizes)
        numbers, starts, lengths, gaps = (mapped(self.folder / "raw" / name)[places] for name in _RAW)
        words = self.vocabulary.of_form[numbers]
        self._join_words(words, starts, lengths, gaps)
        final = {name: np.zeros(2 * len(words), dtype) for name, dtype in _FINAL.items()}
        tallies, measures = np.zeros((len(self.keys), 3), np.int32), np.zeros((len(sizes), 2), np.int64)
        capitalized = self.vocabulary.capitalized[numbers]
        size = _lay_out(words, starts, lengths, gaps, capitalized, sizes.copy(), *final.values(), tallies, measures)
        return {name: values[:size] for name, values in final.items()}, tallies, measures[:, 0], measures[:, 1]


@kernel
def _lay_out(
    words: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    gaps: np.ndarray,
    capitalized: np.ndarray,
    sizes: np.ndarray,
    tokens_out: np.ndarray,
    starts_out: np.ndarray,
    lengths_out: np.ndarray,
    tallies: np.ndarray,
    measures: np.ndarray,
) -> int:
    """Keep the words and put END after each sentence.

    `tallies` counts each word's uses, those inside a sentence, and the capitalized among those.
    `measures` counts each document's places and words.
    """
    size = at = 0
    for document in range(len(sizes)):
        first, inside = size, False
        for _ in range(sizes[document]):
            word = words[at]
            if word >= 0:
                tokens_out[size], starts_out[size], lengths_out[size] = word, starts[at], lengths[at]
                tallies[word, 0] += 1
                tallies[word, 1] += inside
                tallies[word, 2] += inside and capitalized[at]
                measures[document, 1] += 1
                size, inside = size + 1, True
            if inside and gaps[at] & scanner.AFTER_STOP:
                tokens_out[size] = END
                size, inside = size + 1, False
            at += 1
        measures[document, 0] = size - first
    return size


@kernel
def _index(tokens: np.ndarray, next_slot: np.ndarray, uses: np.ndarray) -> None:
    for place in range(len(tokens)):
        word = tokens[place]
        if word != END:
            uses[next_slot[word]] = place
            next_slot[word] += 1


@kernel
def _digest(numbers: np.ndarray, gaps: np.ndarray, codes: np.ndarray, sizes: np.ndarray, digests: np.ndarray) -> None:
    at = 0
    for document in range(len(sizes)):
        digest, inside = 0, False
        for _ in range(sizes[document]):
            if codes[numbers[at]]:
                digest, inside = (digest ^ digest >> 29 ^ codes[numbers[at]]) * 0x2545F4914F6CDD1D, True
            if inside and gaps[at] & scanner.AFTER_STOP:
                digest, inside = digest + 1, False
            at += 1
        digests[document] = digest


def _digests(sizes: np.ndarray, vocabulary: Vocabulary, folder: Path) -> np.ndarray:
    """A number for each document that depends on its words and sentences alone, and so not on its format."""
    codes = [int.from_bytes(blake2b(key.encode(), digest_size=7).digest()) for key in vocabulary.words["key"].tolist()]
    digests = np.empty(len(sizes), np.int64)
    raw = (mapped(folder / "raw" / name) for name in ("numbers", "gaps"))
    _digest(*raw, np.array([*codes, 0])[vocabulary.of_form], sizes.copy(), digests)
    return digests


def _second_pass(documents: pd.DataFrame, vocabulary: Vocabulary, folder: Path) -> None:
    runs = (run for _, run in documents.groupby(documents["size"].cumsum() // _BATCH_TOKENS))
    tallies = np.zeros((len(vocabulary.words), 3), np.int64)
    sizes, counts = [], []
    with ExitStack() as stack:
        writers = {name: stack.enter_context(ArrayWriter(folder / f"{name}.npy", t)) for name, t in _FINAL.items()}
        for final, run_tallies, run_sizes, run_counts in thread_map(_Encoder(folder, vocabulary), runs):
            for name, writer in writers.items():
                writer.append(final[name])
            tallies += run_tallies
            sizes.append(run_sizes)
            counts.append(run_counts)
    documents["size"], documents["tokens"] = np.concatenate(sizes), np.concatenate(counts)
    documents["first"] = documents["size"].cumsum() - documents["size"]
    vocabulary.words["count"] = tallies[:, 0]
    vocabulary.words["capitalized"] = tallies[:, 2] / np.maximum(tallies[:, 1], 1)
    uses = np.empty(tallies[:, 0].sum(), np.uint32)
    _index(mapped(folder / "tokens.npy"), np.cumsum(tallies[:, 0]) - tallies[:, 0], uses)
    np.save(folder / "uses.npy", uses)


def encode_corpus(
    documents: Iterable[Document],
    options: Reading,
    report: Report,
    folder: Path,
    advance: Advance = lambda _: None,
    spread: Spread = thread_map,
) -> None:
    """Write the files that `Corpus` reads into `folder`."""
    normalizer = Normalizer(options)
    (folder / "raw").mkdir()
    table, forms, counts = _first_pass(documents, options.language, report, folder, advance, spread)
    vocabulary = build_vocabulary(forms, counts, normalizer)
    if vocabulary.words.empty:
        raise InputError(f"The texts hold no words (the first is {table['source'][0]}). Check --text-column.")
    table["first"] = table["size"].cumsum() - table["size"]
    table["offset"] = table["bytes"].cumsum() - table["bytes"]
    table["digest"] = _digests(table["size"].to_numpy(), vocabulary, folder)
    table = table.sort_values(["start", "end", "digest"], kind="stable", ignore_index=True)
    _second_pass(table, vocabulary, folder)
    shutil.rmtree(folder / "raw")
    for source in table["source"][table["tokens"] == 0]:
        report.count("Texts without a word, left out", source)
    table[table["tokens"] > 0].to_parquet(folder / "documents.parquet", index=False)
    vocabulary.words.to_parquet(folder / "words.parquet", index=False)
    about = {"language": options.language, "aliases": vocabulary.aliases, "report": asdict(report)}
    (folder / "corpus.json").write_text(json.dumps(about))

"""Documents -> a corpus folder, in two streaming passes.

The first tokenizes and numbers spellings as they come. Then the language is identified, and passages in others are left
aside. The second pass knows the whole vocabulary, and writes word ids with the documents in order of date and content,
so that the order of the input does not matter.
"""

import json
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import asdict, replace
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from driftgraph.arrays import ArrayWriter, mapped, ranges
from driftgraph.errors import InputError
from driftgraph.ingest import scanner
from driftgraph.ingest.corpus import END
from driftgraph.ingest.identification.study_language import in_one_language
from driftgraph.ingest.languages import ALL
from driftgraph.ingest.options import Reading
from driftgraph.ingest.raw_tokens import COLUMNS, RawTokens, first_pass
from driftgraph.ingest.records import Document, Report, form_of
from driftgraph.ingest.vocabulary import Normalizer, Vocabulary, build_vocabulary
from driftgraph.parallel import Spread, thread_map
from driftgraph.progress import Advance
from driftgraph.simd import kernel

_BATCH_TOKENS = 1 << 20
_FINAL = {"tokens": np.int32, "starts": np.uint32, "lengths": np.uint8}


def _join(words: np.ndarray, starts: np.ndarray, lengths: np.ndarray, first: int, size: int, word: int) -> None:
    last = first + size - 1
    lengths[first] = min(int(starts[last]) + int(lengths[last]) - int(starts[first]), scanner.MAX_TOKEN_BYTES)
    words[first], words[first + 1 : last + 1] = word, -1


class _Encoder:
    """The second pass over a run of documents."""

    def __init__(self, raw: RawTokens, vocabulary: Vocabulary) -> None:
        self.raw = raw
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
        numbers, starts, lengths, gaps = (self.raw.column(name)[places] for name in COLUMNS)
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


def _vocabulary(raw: RawTokens, normalizer: Normalizer) -> Vocabulary:
    """A form that stood only in passages that were left aside makes no word."""
    labels = pc.if_else(raw.counts > 0, raw.labels, "")
    return build_vocabulary(list(map(form_of, labels.to_pylist())), raw.counts, normalizer)


def _digests(raw: RawTokens, vocabulary: Vocabulary) -> np.ndarray:
    codes = [int.from_bytes(blake2b(key.encode(), digest_size=7).digest()) for key in vocabulary.words["key"].tolist()]
    return raw.digests(np.array([*codes, 0])[vocabulary.of_form])[0]


def _second_pass(raw: RawTokens, documents: pd.DataFrame, vocabulary: Vocabulary, folder: Path) -> None:
    runs = (run for _, run in documents.groupby(documents["size"].cumsum() // _BATCH_TOKENS))
    tallies = np.zeros((len(vocabulary.words), 3), np.int64)
    sizes, counts = [], []
    with ExitStack() as stack:
        writers = {name: stack.enter_context(ArrayWriter(folder / f"{name}.npy", t)) for name, t in _FINAL.items()}
        for final, run_tallies, run_sizes, run_counts in thread_map(_Encoder(raw, vocabulary), runs):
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
    # Bad lists and missing extras fail before the texts are read. English stands in for a language not yet known.
    Normalizer(replace(options, language="en" if options.language in (None, ALL) else options.language))

    def read(texts: Iterable[Document], language: str | None) -> RawTokens:
        return first_pass(texts, language, report, folder / "raw", folder / "text.npy", advance, spread)

    studied = in_one_language(documents, read, options.language, report)
    vocabulary = _vocabulary(studied.raw, Normalizer(replace(options, language=studied.language)))
    table = studied.raw.documents.drop(columns=["annotated", "tokenized", "batch"])
    if vocabulary.words.empty:
        raise InputError(f"The texts hold no words (the first is {table['source'][0]}). Check --text-column.")
    lost = np.broadcast_to(studied.lost, len(vocabulary.of_form))
    vocabulary.words["left_aside"] = np.bincount(vocabulary.of_form + 1, lost, len(vocabulary.words) + 1)[1:].astype(
        int
    )
    table["digest"] = _digests(studied.raw, vocabulary)
    table = table.sort_values(["start", "end", "digest"], kind="stable")
    _second_pass(studied.raw, table, vocabulary, folder)
    shutil.rmtree(folder / "raw")
    for source in table["source"][(table["tokens"] == 0) & ~table.index.isin(studied.documents)]:
        report.count("Texts without a word, left out", source)
    table[table["tokens"] > 0].to_parquet(folder / "documents.parquet", index=False)
    vocabulary.words.to_parquet(folder / "words.parquet", index=False)
    np.save(folder / "left_aside.npy", studied.left_aside)
    about = {"language": studied.language, "aliases": vocabulary.aliases, "report": asdict(report)}
    (folder / "corpus.json").write_text(json.dumps(about))

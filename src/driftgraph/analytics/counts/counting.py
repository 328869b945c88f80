"""Counting words in parts of the texts."""

import numpy as np

from driftgraph.ingest.corpus import Corpus
from driftgraph.parallel import slices, thread_map

_TOKENS_AT_ONCE = 1 << 16


def count_by_index(corpus: Corpus, words: np.ndarray, part_of_document: np.ndarray, parts: int) -> np.ndarray:
    """[word, part], from each word's list of places. This is the quick way for a few words or a few long runs."""
    opens = np.flatnonzero(np.diff(part_of_document, prepend=-2))
    edges = np.append(corpus.document_firsts[opens], len(corpus.tokens)).astype(corpus.uses.dtype)
    part, counts = part_of_document[opens] + 1, np.zeros((len(words), parts + 1), np.int64)
    for row, places in enumerate(corpus.places_of_each(words)):
        if len(places) < len(edges):
            counts[row] = np.bincount(part[edges.searchsorted(places, "right") - 1], minlength=parts + 1)
        else:
            before = places.searchsorted(edges)
            counts[row] = np.bincount(part, before[1:] - before[:-1], parts + 1)
    return counts[:, 1:]


def count_by_reading(corpus: Corpus, words: np.ndarray, firsts: np.ndarray, cell: np.ndarray) -> np.ndarray:
    """[cell, word], from one pass over the tokens. The text from each of `firsts` lies in its `cell`, or none (-1)."""
    column = np.full(len(corpus.words) + 1, len(words))
    column[words] = np.arange(len(words))
    opens = np.flatnonzero(np.diff(cell, prepend=-2))
    edges, order = np.append(firsts[opens], len(corpus.tokens)).tolist(), np.argsort(cell[opens], kind="stable")
    bounds = np.searchsorted(cell[opens][order], np.arange(cell.max() + 2)).tolist()
    counts = np.zeros((len(bounds) - 1, len(words)), np.float32)

    def count(cells: slice) -> None:
        for at in range(cells.start, cells.stop):
            runs = order[bounds[at] : bounds[at + 1]].tolist()
            tokens = np.concatenate([corpus.tokens[edges[run] : edges[run + 1]] for run in runs])
            for part in slices(len(tokens), _TOKENS_AT_ONCE):
                counts[at] += np.bincount(column.take(tokens[part], mode="wrap"), minlength=len(words) + 1)[:-1]

    list(thread_map(count, slices(len(counts), 16)))
    return counts

"""From spans of the texts' bytes to the words in them and beside them."""

import re

import numpy as np

from driftgraph.ingest.corpus import END, Corpus

# Where a sentence ends between two words. A line break ends one only if nothing else there does.
_STOP = re.compile(r"""(?:\.(?!\d)|[!?…。！？।؟])+["'’”»«)\]」』）]*|\n\s*\n""")
_LINE_BREAK = re.compile(r"\n")


def _first_word_past(corpus: Corpus, side: int, limits: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The first place from `low` whose word starts (`side` 0) or stops (1) past the limit, or else `high`.

    The limits count from the start of the document, as `Corpus.spans` does.
    """
    while (is_open := low < high).any():
        middle = np.where(is_open, (low + high) >> 1, low - 1)
        starts, lengths = corpus.spans(middle - (corpus.tokens[middle] == END))
        is_past = is_open & (starts + side * lengths > limits)
        low, high = np.where(is_past, low, middle + 1), np.where(is_past, middle, high)
    return low


def _sentence_ends(gap: str) -> tuple[int, int]:
    """At which of a gap's bytes the sentence before it has ended, and at which the next one may start."""
    ends = list(_STOP.finditer(gap)) or list(_LINE_BREAK.finditer(gap))
    first, last = (ends[0].start(), ends[-1].end() - ends[-1][0].isspace()) if ends else (len(gap), len(gap))
    return len(gap[:first].encode()), len(gap[:last].encode())


def shares_sentence(corpus: Corpus, documents: np.ndarray, words: np.ndarray, at: np.ndarray, step: int) -> np.ndarray:
    """Whether the byte `at` is in the sentence of the nearest word to its left (`step` -1) or right (1)."""
    shares = corpus.holds(documents, words)
    rows = np.flatnonzero(shares & (corpus.tokens.take(words - step, mode="wrap") == END))
    # One gap may hold a whole table of numbers, so each is read once.
    distinct, first, which = np.unique(words[rows], return_index=True, return_inverse=True)
    others = corpus.word_beside(distinct, -step)
    gaps = corpus.gaps(documents[rows][first], *(distinct, others)[::-step])
    texts, text_of = corpus.written(gaps)
    ends = gaps[:, :1] + np.array(list(map(_sentence_ends, texts)), np.int64).reshape(-1, 2)[text_of]
    if step < 0:
        shares[rows] = at[rows] <= ends[which, 0]
    else:  # the start of a document is that of a sentence, unless one ends there
        is_opening = ~corpus.holds(documents[rows][first], others) & (ends[:, 0] == gaps[:, 1])
        shares[rows] = (at[rows] > ends[which, 1]) | is_opening[which]
    return shares


def anchor(corpus: Corpus, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first place that each span touches, and how many it does.

    One that touches no word gets the place of the word before it or, if that is in another sentence, after it.
    """
    documents = corpus.document_of_byte(spans[:, 0])
    offsets, firsts = corpus.document_spans[documents, 0], corpus.document_firsts[documents]
    ends, (starts, stops) = corpus.document_ends[documents], spans.T - offsets
    places = _first_word_past(corpus, 1, starts, firsts, ends)
    # A byte holds at most an END and the words of one contraction.
    afters = _first_word_past(corpus, 0, stops - 1, places, np.minimum(ends, places + 4 * (stops - starts)))
    lengths = np.where(afters > places, corpus.word_beside(afters, -1) + 1 - places, 0).astype(np.int16)
    rows = np.flatnonzero(lengths == 0)
    befores = corpus.word_beside(places[rows], -1)
    looks_back = (places[rows] == ends[rows]) | shares_sentence(corpus, documents[rows], befores, spans[rows, 0], -1)
    places[rows[looks_back]] = befores[looks_back]
    return places, lengths

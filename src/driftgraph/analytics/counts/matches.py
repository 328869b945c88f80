"""Where a query occurs in a corpus, and the words around it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from driftgraph.analytics.counts.anchoring import shares_sentence
from driftgraph.ingest.corpus import END, QUOTED_REACH, Corpus, Targets, up_to_end

_SIZE_BITS = 20  # of a sort key, which hold the size of a match


@dataclass(frozen=True)
class Matches:
    """Match `i` is the `lengths[i]` tokens from `places[i]`. They are in order, and do not overlap.

    Numbers and punctuation are no tokens, so matches with those also have `spans`: their start and stop among the
    texts' bytes. One without any word has the length 0, and the place of a word beside it.
    """

    corpus: Corpus
    text: str
    places: np.ndarray
    lengths: np.ndarray
    spans: np.ndarray | None = None
    is_word: bool = False
    unmatched: tuple[str, ...] = ()  # alternatives that occur nowhere
    notes: tuple[str, ...] = ()  # how the query was read, where that is not plain

    @classmethod
    def at(cls, corpus: Corpus, places: np.ndarray) -> Self:
        """Some uses of single words."""
        return cls(corpus, "", places, np.ones(len(places), np.int8))

    @classmethod
    def union(cls, corpus: Corpus, parts: Iterable[Self]) -> Self:
        """Of two matches that overlap, the earlier or else the longer counts. The parts may be in any order."""
        parts = list(parts)
        notes = tuple(dict.fromkeys(note for part in parts for note in part.notes))
        parts = [part for part in parts if len(part)] or [cls.at(corpus, np.empty(0, np.int64))]
        places, lengths = _joined([part.places for part in parts]), _joined([part.lengths for part in parts])
        if all(part.spans is None for part in parts):
            return cls(corpus, "", places, lengths, notes=notes)[_apart(places, lengths)]
        spans = _joined([part.byte_spans for part in parts])
        # The bytes are in the order of the input, and the tokens in that of the dates.
        sizes = np.diff(corpus.document_spans).ravel()
        starts = spans[:, 0] + (sizes.cumsum() - corpus.document_spans[:, 1])[corpus.document_at(places)]
        return cls(corpus, "", places, lengths, spans, notes=notes)[_apart(starts, spans[:, 1] - spans[:, 0])]

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        spans = None if self.spans is None else self.spans[rows]
        return replace(self, places=self.places[rows], lengths=self.lengths[rows], spans=spans)

    @property
    def lasts(self) -> np.ndarray:
        return self.places + self.lengths.clip(1) - 1

    @property
    def byte_spans(self) -> np.ndarray:
        return self.corpus.byte_spans(self.places, self.lasts) if self.spans is None else self.spans

    @cached_property
    def has_phrases(self) -> bool:
        """Whether any match is other than one whole word."""
        if (self.lengths != 1).any():
            return True
        return self.spans is not None and not np.array_equal(self.spans, self.corpus.byte_spans(self.places))

    def of_documents(self, values: np.ndarray) -> np.ndarray:
        """For each match, its document's value. The matches must still be in order."""
        return np.repeat(values, np.diff(np.searchsorted(self.places, self.corpus.document_firsts), append=len(self)))

    def words(self) -> np.ndarray:
        """The word ids of each match, filled up with END."""
        columns = np.arange(self.lengths.max(initial=1))
        ids = self.corpus.tokens.take(self.places[:, None] + columns, mode="clip")
        return np.where(columns < self.lengths[:, None], ids, END)

    def neighbors(self) -> tuple[np.ndarray, np.ndarray]:
        """The places of the words before and after each match, which may be in another sentence or document."""
        befores, afters = self.corpus.word_beside(self.places, -1), self.corpus.word_beside(self.lasts, 1)
        if self.spans is not None:
            rows = np.flatnonzero(self.lengths == 0)
            is_before = self.corpus.byte_spans(self.places[rows])[:, 0] < self.spans[rows, 0]
            befores[rows[is_before]] = self.places[rows[is_before]]
            afters[rows[~is_before]] = self.places[rows[~is_before]]
        return befores, afters

    def around(self, reach: int) -> np.ndarray:
        """The word ids on each side, with the match's first in the middle, and END past the edges of its sentence."""
        befores, afters = (self.places - 1, self.lasts + 1) if self.spans is None else self.neighbors()
        places = befores[:, None] + np.arange(1 - reach, reach + 2)
        places[:, reach] = self.places
        places[:, reach + 1 :] += (afters - befores - 2)[:, None]
        ids = self.corpus.tokens.take(places, mode="wrap")
        left, right = ids[:, reach - 1 :: -1], ids[:, reach + 1 :]
        if self.spans is not None:
            documents = self.corpus.document_at(self.places)
            left[~shares_sentence(self.corpus, documents, befores, self.spans[:, 0], -1)] = END
            right[~shares_sentence(self.corpus, documents, afters, self.spans[:, 1], 1)] = END
            ids[self.lengths == 0, reach] = END
        up_to_end(left)
        up_to_end(right)
        return ids

    def targets(self) -> Targets:
        """What it takes to quote the matches."""
        left, _, right = np.hsplit(self.around(QUOTED_REACH) != END, [QUOTED_REACH, QUOTED_REACH + 1])
        return Targets(self.byte_spans, *self.neighbors(), left.sum(axis=1), right.sum(axis=1))


def _joined(arrays: list[np.ndarray]) -> np.ndarray:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _is_clear(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    return starts >= np.r_[0, np.maximum.accumulate(stops)][:-1]


def _apart(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray | slice:
    """The rows that a reader would count from left to right, taking the longest of those that start together."""
    if (starts[1:] >= starts[:-1] + sizes[:-1]).all():
        return slice(None)
    order = np.argsort((starts << _SIZE_BITS) - sizes, kind="stable")
    starts = starts[order]
    stops = starts + sizes[order]
    counts = _is_clear(starts, stops)
    if counts.all():
        return order
    # One that only a match that may not count overlaps, as the second "very very" of four "very", is taken in turn.
    reached = 0
    for row in np.flatnonzero(~counts & _is_clear(starts, stops * counts)).tolist():
        if starts[row] >= reached:
            counts[row], reached = True, stops[row]
    return order[counts]

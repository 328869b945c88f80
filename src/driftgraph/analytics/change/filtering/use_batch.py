"""Some uses of several words, side by side, so that one pass over the arrays serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from driftgraph.analytics.stats.grouped import group_of
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.surface import REACH, Mark, Surface, read_surface

OWN = REACH  # the column of the use itself in a Surface
CONTEXT_REACH = 4


@dataclass(frozen=True)
class UseBatch:
    """A row for each use. `owner` says which of the lists of places it came from."""

    places: np.ndarray
    owner: np.ndarray
    document: np.ndarray
    context: np.ndarray  # CONTEXT_REACH word ids on each side of the use's own, with END past its sentence
    surface: Surface
    _pairs: dict[int, np.ndarray] = field(default_factory=dict)

    @classmethod
    def read(cls, corpus: Corpus, lists: Sequence[np.ndarray]) -> Self:
        return cls.at(corpus, np.concatenate(lists), np.repeat(np.arange(len(lists)), [len(each) for each in lists]))

    @classmethod
    def at(cls, corpus: Corpus, places: np.ndarray, owner: np.ndarray) -> Self:
        places = places.astype(np.int64)
        context = corpus.contexts(places, CONTEXT_REACH)
        return cls(places, owner, corpus.document_at(places), context, read_surface(corpus, places))

    def neighbor(self, offset: int) -> np.ndarray:
        """The word so many places to the right, in the same sentence."""
        return self.context[:, CONTEXT_REACH + offset]

    def gap(self, offset: int) -> np.ndarray:
        """The Marks on the near side of the word so many places to the right."""
        return self.surface.gaps[:, OWN + offset - (offset > 0)]

    def case(self, offset: int) -> np.ndarray:
        return self.surface.case[:, OWN + offset]

    def touches(self, offset: int) -> np.ndarray:
        """Whether nothing but white space parts the use from the word before it (-1) or after it (1)."""
        return (self.neighbor(offset) >= 0) & (self.gap(offset) | Mark.LINE == Mark.LINE)

    def opens(self, offset: int) -> np.ndarray:
        """Whether any word would have a capital so many places away: it opens a sentence, line, speech or quotation."""
        before = self.surface.gaps[:, OWN + offset - 1]
        return (self.neighbor(offset - 1) < 0) | (before & (Mark.LINE | Mark.STOP | Mark.COLON | Mark.QUOTE) > 0)

    def with_neighbor(self, offset: int) -> np.ndarray:
        """The uses of one owner with the same word so many places to the right share a number."""
        if offset not in self._pairs:
            self._pairs[offset] = group_of(self.owner, self.neighbor(offset))
        return self._pairs[offset]

    @cached_property
    def in_document(self) -> np.ndarray:
        """The uses of one owner in one document share a number."""
        return group_of(self.owner, self.document)

"""What choosing units and strata needs to know of a corpus's documents."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.ingest.corpus import Corpus


@dataclass
class Documents:
    """The corpus's tokens, and arrays with a value for each document."""

    tokens: np.ndarray
    word_share: np.ndarray  # [word id]: of all tokens
    firsts: np.ndarray
    sizes: np.ndarray
    dates: np.ndarray
    period: np.ndarray  # or any other part, such as a group. A document with -1 is left out of all that follows

    @classmethod
    def of(cls, corpus: Corpus, period: np.ndarray) -> Self:
        sizes = corpus.documents["size"].to_numpy().copy()
        return cls(corpus.tokens, corpus.frequency, corpus.document_firsts, sizes, corpus.dates, np.array(period))

    def subset(self, rows: np.ndarray) -> Self:
        per_document = (values[rows] for values in (self.firsts, self.sizes, self.dates, self.period))
        return type(self)(self.tokens, self.word_share, *per_document)

"""Uses in a passage that is not the corpus's ordinary prose: another language, a dialect, or what a scanner made.

The words of ordinary prose point every way in the vector space. Those of such a passage, even its commonest, mostly
meet each other, and so they all point one way.
"""

import numpy as np

from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.estimation.vector_rows import add_multiples, dots
from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.simd import padded_rows

_AROUND = np.r_[-10:0, 1:11]  # it runs on over the ends of sentences, which in speech are short
_SAMPLED = 10_000
_LEAST_LETTERS, _AMONG = 10, 0.6  # a cosine
_FAR_OUT = 3  # interquartile ranges above the upper quartile (Tukey 1977)


class Passages:
    def __init__(self, tokens: np.ndarray, space: ContextSpace) -> None:
        self._tokens, self._row_of = tokens, space.row_of
        self._directions = padded_rows(*space.vectors.shape)
        self._directions[1:] = unit_rows(space.vectors[1:])
        sample = np.linspace(0, len(tokens) - 1, _SAMPLED).astype(int)
        low, high = np.quantile(self.mean_cosine_around(sample), [0.25, 0.75])
        self._limit = high + _FAR_OUT * (high - low)

    def mean_cosine_around(self, places: np.ndarray) -> np.ndarray:
        """The mean cosine of two of the words around each place."""
        rows = self._row_of[self._tokens.take(places[:, None] + _AROUND, mode="wrap")]
        sums = padded_rows(len(places), self._directions.shape[1])
        for column in rows.T:
            add_multiples(sums, np.ones(len(places)), self._directions, column.astype(np.int64))
        known = (rows > 0).sum(axis=1)
        return (dots(sums, sums) - known) / (known * (known - 1)).clip(1)

    def is_among_letters(self, words: np.ndarray, is_letter: np.ndarray) -> np.ndarray:
        """Whether each word id points the way that stray letters do, as the pieces that a scanner leaves do."""
        rows = np.setdiff1d(self._row_of[is_letter], 0)
        if len(rows) < _LEAST_LETTERS:
            return np.zeros(len(words), bool)
        return self._directions[self._row_of[words]] @ unit_rows(self._directions[rows].sum(axis=0)[None])[0] >= _AMONG

    def is_foreign(self, places: np.ndarray) -> np.ndarray:
        return self.mean_cosine_around(places) > self._limit

"""Function words that are too rare to be known by their frequency: "via", "meanwhile", "derselben"."""

import numpy as np

from driftgraph.analytics.geometry import unit_rows
from driftgraph.analytics.usage.contexts import ContextSpace

_COMPARED = 3000  # of the commonest words
_NEAREST_COMMON, _NEAREST = 3, 10
_CONTENT, _GRAMMAR = 0.5, 0.7  # the closeness of a word that is all the one, and all the other
_DISCOUNT = 0.6
_LEAST_WORDS = 2000  # in a smaller vocabulary every word is near a common one


def content_weights(space: ContextSpace, frequency: np.ndarray, words: np.ndarray) -> np.ndarray:
    """For each word id, from 1 for a content word down to 0.4.

    A function word is nearly as close to some of the words that make up half of all text as to its nearest neighbors.
    """
    if len(space.vectors) < _LEAST_WORDS:
        return np.ones(len(words))
    shares = np.bincount(space.row_of[:-1], frequency, len(space.vectors))[1:]
    commonest = np.argsort(-shares, kind="stable")[:_COMPARED] + 1
    half = max(int(np.searchsorted(np.cumsum(shares[commonest - 1]), 0.5)) + 1, _NEAREST_COMMON + 1)
    rows = space.row_of[words]
    cosines = unit_rows(space.vectors[rows]) @ unit_rows(space.vectors[commonest]).T
    cosines[rows[:, None] == commonest] = -1

    def nearest(cosines: np.ndarray, count: int) -> np.ndarray:
        return np.partition(cosines, -count, axis=1)[:, -count:].mean(axis=1)

    closeness = nearest(cosines[:, :half], _NEAREST_COMMON) / nearest(cosines, _NEAREST).clip(1e-6)
    return 1 - _DISCOUNT * ((closeness - _CONTENT) / (_GRAMMAR - _CONTENT)).clip(0, 1)

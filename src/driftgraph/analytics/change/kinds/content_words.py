"""Function words that are too rare to be known by their frequency: "via", "meanwhile", "derselben"."""

import numpy as np

from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.stats.geometry import unit_rows

_COMPARED = 3000  # of the commonest words
_NEAREST_COMMON, _NEAREST = 3, 10
_PLAINLY = 0.35  # a lexical weight
_CONTENT, _GRAMMAR = 0.57, 0.68  # the closeness of a word that is all the one, and all the other
_DISCOUNT = 0.6
_LEAST_WORDS = 2000  # in a smaller vocabulary every word is near a common one


def content_weights(
    space: ContextSpace, frequency: np.ndarray, vocabulary: np.ndarray, lexical: np.ndarray, words: np.ndarray
) -> np.ndarray:
    """For the word ids `words`: 1, or down to 0.4 for a function word. `lexical` has a weight for each of `vocabulary`.

    Such a word is nearly as close as to its nearest neighbors to some of the words that make up half of all text, and
    to some that are plainly function words.
    """
    if len(space.vectors) < _LEAST_WORDS:
        return np.ones(len(words))
    shares = np.bincount(space.row_of[:-1], frequency, len(space.vectors))[1:]
    commonest = np.argsort(-shares, kind="stable")[:_COMPARED] + 1
    half = max(int(np.searchsorted(np.cumsum(shares[commonest - 1]), 0.5)) + 1, _NEAREST_COMMON + 1)
    plain = np.isin(commonest, space.row_of[vocabulary[lexical < _PLAINLY]])
    rows = space.row_of[words]
    cosines = unit_rows(space.vectors[rows]) @ unit_rows(space.vectors[commonest]).T
    cosines[rows[:, None] == commonest] = -1

    def nearest(cosines: np.ndarray, count: int) -> np.ndarray:
        return np.partition(cosines, -count, axis=1)[:, -count:].mean(axis=1)

    examples = [cosines[:, :half], *([cosines[:, plain]] if plain.sum() > _NEAREST else [])]
    closeness = np.mean([nearest(each, _NEAREST_COMMON) for each in examples], axis=0)
    closeness /= nearest(cosines, _NEAREST).clip(1e-6)
    return 1 - _DISCOUNT * ((closeness - _CONTENT) / (_GRAMMAR - _CONTENT)).clip(0, 1)

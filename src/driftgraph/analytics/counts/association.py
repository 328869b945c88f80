"""The association scores of corpus linguistics, from plain counts."""

import numpy as np


def log_dice(together: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """14 + log2(2 f(x, y) / (f(x) + f(y))), which does not depend on the size of the corpus (Rychlý 2008)."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(together > 0, 14 + np.log2(2 * together / (one + other)), np.nan)


def log_likelihood(count: np.ndarray, size: np.ndarray, other_count: np.ndarray, other_size: np.ndarray) -> np.ndarray:
    """G² = 2 Σ O ln(O / E) over the four cells, for `count` of `size` tokens against `other_count` of `other_size`.

    It is negative where the first share is the smaller (Dunning 1993).
    """
    count, size, other_count, other_size = np.array(np.broadcast_arrays(count, size, other_count, other_size), float)
    share = (count + other_count) / (size + other_size).clip(1)
    observed = np.array([count, size - count, other_count, other_size - other_count]).clip(0)
    expected = np.array([size * share, size * (1 - share), other_size * share, other_size * (1 - share)])
    terms = observed * np.log(observed.clip(1e-300) / expected.clip(1e-12))
    return np.copysign(2 * terms.sum(axis=0), count - expected[0])

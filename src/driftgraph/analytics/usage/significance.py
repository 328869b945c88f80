"""p- and q-values from a null that words with similar amounts of evidence share."""

import numpy as np

_WORDS_A_GROUP = 600
_TAIL_SHARE = 0.01
_TAIL_SHAPE = 0.05  # a little heavier than exponential: mixing unlike words thickens the far tail


def _survival(z: np.ndarray, null: np.ndarray) -> np.ndarray:
    """The share of `null` at or above each z, continued past the data by a generalized Pareto tail."""
    null = np.sort(null)
    tail = null[-min(len(null), max(30, int(_TAIL_SHARE * len(null)))) :]
    scale = max((tail - tail[0]).mean(), 0.3)
    counted = (len(null) - np.searchsorted(null, z) + 1) / (len(null) + 1)
    fitted = len(tail) / len(null) * (1 + _TAIL_SHAPE * (z - tail[0]).clip(0) / scale) ** (-1 / _TAIL_SHAPE)
    return np.where(z > tail[0], fitted, counted)


def p_values(z: np.ndarray, null: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Compare each word's z with the draws `null` [word, draw] of the words nearest to it in number of clusters."""
    p = np.ones(len(z))
    if len(z):
        for group in np.array_split(np.argsort(clusters, kind="stable"), max(1, len(z) // _WORDS_A_GROUP)):
            p[group] = _survival(z[group], null[group].ravel())
    return p


def q_values(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's false discovery rates."""
    order = np.argsort(p, kind="stable")
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate((p[order] * len(p) / np.arange(1, len(p) + 1))[::-1])[::-1]
    return q

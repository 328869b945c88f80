"""False discovery rates, and the tails of distributions."""

import numpy as np
import scipy

from driftgraph.arrays import ranges

LEVEL = 0.05  # the false discovery rate, or for a single test its size


def q_values(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's false discovery rates. NaN stands for no test.

    The tests compare it with that of scipy.stats, whose loading would double the time of a short command.
    """
    order = np.argsort(p, axis=None)[: np.isfinite(p).sum()]
    scaled = p.ravel()[order] * len(order) / np.arange(1, len(order) + 1)
    q = np.full(p.size, np.nan)
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
    return q.reshape(p.shape)


def hypergeometric_cdf(most: np.ndarray, marked: np.ndarray, others: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """Σ over k ≤ most of C(marked, k) C(others, drawn - k) / C(marked + others, drawn). scipy.stats is slow to load."""

    def log_choose(n: np.ndarray, k: np.ndarray) -> np.ndarray:
        gammaln = scipy.special.gammaln
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)  # -inf if k is not from 0 to n

    row, k = np.repeat(np.arange(len(most)), most + 1), ranges(0 * most, most + 1)
    ways = log_choose(marked[row], k) + log_choose(others[row], drawn[row] - k)
    return np.bincount(row, np.exp(ways - log_choose(marked + others, drawn)[row]), len(most)).clip(max=1)

"""Noisy estimates of a link's length -> corrected TISS weights, by empirical Bayes.

At each lag, the distribution of true distances is estimated from all links (Kiefer & Wolfowitz 1956). A link's
weight is then one minus its posterior mean: near its own estimate where that is precise, and near the usual
value where it is not. Every weight lies above 0 and at most at 1, so that a ratio of two always exists.
"""

import numpy as np

from driftgraph.parallel import slices, thread_map

_GRID = np.r_[0, np.geomspace(0.002, 0.98, 39)].astype(np.float32)
_FITTED_LINKS = 4000
_ROUNDS = 150
_FREEDOM = 7  # of the errors' t distribution: sums of few products have heavy tails


def _likelihood(distance: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """[link, grid point]. The error grows with the true distance, and is never finer than the grid."""
    known = np.isfinite(distance) & np.isfinite(noise)
    distance, noise = np.where(known, distance, 0)[:, None], np.where(known, noise, 1e3)[:, None]
    variance = noise * (noise + _GRID) + (0.08 * _GRID) ** 2 + np.float32(1e-8)
    likelihood = 1 / (1 + (distance - _GRID) ** 2 / (_FREEDOM * variance))
    for _ in range(2):  # the power (7 + 1) / 2
        likelihood *= likelihood
    likelihood /= np.sqrt(variance)
    return likelihood / (likelihood.max(axis=1, keepdims=True) + np.float32(1e-30)) + np.float32(1e-20)


def _prior(likelihood: np.ndarray) -> np.ndarray:
    likelihood, prior = likelihood.astype(float), np.full(len(_GRID), 1 / len(_GRID))
    for _ in range(_ROUNDS):
        prior *= (1 / (likelihood @ prior)) @ likelihood / len(likelihood)
    # Any distance stays possible, also one that the sample happened to lack.
    return (prior + 1e-5).astype(np.float32)


def corrected_weights(distance: np.ndarray, noise: np.ndarray, lag: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each link's weight and its upper 95% bound. NaN stands for a link without an estimate of its own."""
    weight, high = np.empty(len(lag), np.float32), np.empty(len(lag), np.float32)

    known = np.isfinite(distance) & np.isfinite(noise)
    known_lags = np.unique(lag[known])

    def shrink(links: np.ndarray) -> None:
        sample = links
        if len(known_lags) and not known[links].any():  # as when the first period has one author
            sample = np.flatnonzero(lag == known_lags[abs(known_lags - lag[links[0]]).argmin()])
        sample = sample[:: max(1, len(sample) // _FITTED_LINKS)]
        prior = _prior(_likelihood(distance[sample], noise[sample]))
        for part in slices(len(links), 8192):
            posterior = _likelihood(distance[links[part]], noise[links[part]]) * prior
            posterior /= posterior.sum(axis=1, keepdims=True)
            weight[links[part]] = 1 - posterior @ _GRID
            # The quantile is interpolated, so that the grid makes no ties.
            below = posterior.cumsum(axis=1)
            at, rows = (below < 0.05).sum(axis=1), np.arange(len(below))
            back = (below[rows, at] - 0.05) / posterior[rows, at]
            high[links[part]] = 1 - (_GRID[at] - back * (_GRID[at] - _GRID[(at - 1).clip(0)]))

    order = np.argsort(lag, kind="stable")
    list(thread_map(shrink, np.split(order, np.flatnonzero(np.diff(lag[order])) + 1) if len(lag) else []))
    return weight, np.maximum(high, weight)

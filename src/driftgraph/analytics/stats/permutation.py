"""Null distributions from shuffled data: making them, and reading p- and q-values off them."""

import numpy as np

from driftgraph.analytics.stats.intervals import CONFIDENCE, Estimate

SHUFFLES = 200
_TAIL_SHARE = 0.01  # of the draws, from which the far tail is extrapolated. A convention
_TAIL_SHAPE = 0.05  # of that Pareto tail: mixing unlike words makes it a little heavier than exponential
_LEAST_TAIL, _LEAST_TAIL_SCALE = 30, 0.3


def permute_parts(period: np.ndarray, sizes: np.ndarray, seed: int) -> np.ndarray:
    """Assign cells to the periods at random, so that each period gets about as much text as it had."""
    order = np.random.default_rng([seed, 1]).permutation(len(period))
    middles = np.cumsum(sizes[order]) - sizes[order] / 2
    cuts = np.searchsorted(middles, np.cumsum(np.bincount(period, sizes))[:-1])
    # No period may come out empty.
    steps = np.arange(1, len(cuts) + 1)
    cuts = np.maximum.accumulate((cuts - steps).clip(0, len(period) - len(cuts) - 1)) + steps
    permuted = np.empty_like(period)
    permuted[order] = np.searchsorted(cuts, np.arange(len(period)), side="right")
    return permuted


def shuffled_means(values: np.ndarray, weights: np.ndarray, part: np.ndarray, parts: int, seed: int) -> Estimate:
    """The mean of each part, and its middle 95%, when the rows are assigned to the parts at random."""
    rng, weighted = np.random.default_rng([seed, 7]), values * weights
    permuted = (rng.permutation(part) for _ in range(SHUFFLES))
    means = [np.bincount(each, weighted, parts) / np.bincount(each, weights, parts).clip(1e-12) for each in permuted]
    low, middle, high = np.quantile(means, [(1 - CONFIDENCE) / 2, 0.5, (1 + CONFIDENCE) / 2], axis=0)
    empty = np.where(np.bincount(part, minlength=parts) > 0, 0, np.nan)
    return Estimate(middle + empty, low + empty, high + empty)


def survival(z: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """The share of the sorted `draws` at or above each z, continued past them by a generalized Pareto tail."""
    tail = draws[-min(len(draws), max(_LEAST_TAIL, int(_TAIL_SHARE * len(draws)))) :]
    scale = max((tail - tail[0]).mean(), _LEAST_TAIL_SCALE)
    counted = (len(draws) - np.searchsorted(draws, z) + 1) / (len(draws) + 1)
    fitted = len(tail) / len(draws) * (1 + _TAIL_SHAPE * (z - tail[0]).clip(0) / scale) ** (-1 / _TAIL_SHAPE)
    return np.where(z > tail[0], fitted, counted)


def calibrated_q(t: np.ndarray, control_t: np.ndarray) -> np.ndarray:
    """The false discovery rate at each t: how often shuffled dates give one as extreme, with the same sign.

    One is added to the control's count (Barber & Candès 2015), so a handful of extremes proves nothing.
    """
    q = np.ones(len(t))
    for sign in (1, -1):
        chosen = np.flatnonzero(sign * t > 0)
        chosen = chosen[np.argsort(-sign * t[chosen], kind="stable")]
        null = np.sort(sign * control_t)
        beyond = (len(null) - np.searchsorted(null, sign * t[chosen])) * len(t) / len(null)
        q[chosen] = np.minimum.accumulate(((beyond + 1) / np.arange(1, len(chosen) + 1))[::-1])[::-1].clip(max=1)
    return q

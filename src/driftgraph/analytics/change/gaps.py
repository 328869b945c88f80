"""How far apart two groups use some words in each period, whether that grew, and which group moved first.

For one word, let P(a, b) be the mean product of a context from a and one from b, over pairs from *different* folds of
clusters. Then δ(a, b) = P(a, a) + P(b, b) - 2 P(a, b) estimates the squared distance of their mean contexts, without
the bias that makes small samples look far apart. The gap is δ / (2 * the word's usual squared length): about one minus
a cosine. It is averaged over the words, and every interval is a jackknife over the folds.
"""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.constants import SHARED_LENGTH
from driftgraph.analytics.stats.intervals import Estimate, jackknife_error, leave_one_out, margin
from driftgraph.analytics.stats.products import Pairs

FOLDS = 16
_LEAST_FOLDS = 3  # in each group, so that a pair is left when one is left out
_ENOUGH = 100  # a period with so many independent uses weighs half in the slope


@dataclass(frozen=True)
class FoldSums:
    """The weighted sums of context vectors, and of their weights, as [word, period, group, fold]."""

    vectors: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class Distances:
    """[word, period, replicate], or NaN. Replicate 0 has all folds, and replicate 1 + k lacks fold k."""

    gap: np.ndarray
    lead: np.ndarray  # δ(first, later; second, now) - δ(first, now; second, later), from each period to the next
    weights: np.ndarray  # [word, period, group, fold]


@dataclass(frozen=True)
class Gaps:
    by_period: Estimate
    slope: Estimate  # of the gap, a year
    lead: Estimate  # positive if the first group is ahead on the way that both go, or moves away by itself


def distances(sums: FoldSums) -> Distances:
    kept = leave_one_out(FOLDS)

    def products(one: tuple, other: tuple) -> np.ndarray:
        """P for two selections [word, period] of the sums, with each replicate."""
        pairs = Pairs.between(sums.vectors[one], sums.weights[one], sums.vectors[other], sums.weights[other])
        return np.nan_to_num(pairs.only(~np.eye(FOLDS, dtype=bool)).pooled(kept, kept).mean)

    at = np.s_
    first, second = products(at[:, :, 0], at[:, :, 0]), products(at[:, :, 1], at[:, :, 1])
    gap = first + second - 2 * products(at[:, :, 0], at[:, :, 1])
    first_later = first[:, 1:] + second[:, :-1] - 2 * products(at[:, 1:, 0], at[:, :-1, 1])
    second_later = first[:, :-1] + second[:, 1:] - 2 * products(at[:, :-1, 0], at[:, 1:, 1])

    known = ((sums.weights > 0).sum(axis=3) >= _LEAST_FOLDS).all(axis=2)
    length = ((first + second)[..., 0] / 2 * known).sum(axis=1) / known.sum(axis=1).clip(1)
    scale = 2 * (length.clip(0) + SHARED_LENGTH)[:, None, None]
    lead = np.where((known[:, 1:] & known[:, :-1])[..., None], (first_later - second_later) / scale, np.nan)
    return Distances(np.where(known[..., None], gap / scale, np.nan), lead, sums.weights * known[..., None, None])


def _over_words(values: np.ndarray) -> np.ndarray:
    words = np.isfinite(values).sum(axis=0)
    return np.where(words > 0, np.nansum(values, axis=0) / words.clip(1), np.nan)


def _jackknife(replicates: np.ndarray, present: np.ndarray) -> Estimate:
    """For each row of `replicates`, over the folds that are `present` in it."""
    value, half = replicates[:, 0], margin(jackknife_error(replicates[:, 1:], present), present.sum(axis=1) - 2)
    return Estimate(value, value - half, value + half)


def _combined(factors: np.ndarray, replicates: np.ndarray, present: np.ndarray) -> Estimate:
    """Σ factor * row, which is unknown without rows."""
    total = factors @ replicates if len(factors) else np.full(1 + FOLDS, np.nan)
    return _jackknife(total[None], np.atleast_2d(present.any(axis=0)))


def gaps(blocks: list[Distances], dates: np.ndarray) -> Gaps:
    """Over all the words of some blocks. `dates` has the middle of each period."""
    gap, lead = (_over_words(np.concatenate([getattr(each, name) for each in blocks])) for name in ("gap", "lead"))
    weights = np.concatenate([each.weights for each in blocks]).mean(axis=0)
    present, of_groups = weights.any(axis=1), weights.sum(axis=2)
    uses = of_groups.prod(axis=1) / of_groups.sum(axis=1).clip(1e-12)
    weight = uses / (uses + _ENOUGH)

    # Weighted least squares, with weights that depend on how much text there is and not on what it says.
    known = np.flatnonzero(np.isfinite(gap[:, 0]))
    known = known if len(known) > 1 else known[:0]
    apart = dates[known] - weight[known] @ dates[known] / max(weight[known].sum(), 1e-12)
    slope = _combined(weight[known] * apart / max(weight[known] @ apart**2, 1e-12), gap[known], present[known])

    steps = np.flatnonzero(np.isfinite(lead[:, 0]))
    both = np.minimum(weight[steps], weight[steps + 1])
    ahead = _combined(both / max(both.sum(), 1e-12), lead[steps], present[steps] | present[steps + 1])
    return Gaps(_jackknife(gap, present), slope, ahead)

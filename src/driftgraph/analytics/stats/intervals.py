"""Student's t, false discovery rates, and means whose intervals respect the units of evidence.

SciPy has the first two, but loading it would take a quarter of the time of a short command. Tests compare with it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.typing import ArrayLike

from driftgraph.analytics.change.estimation.constants import BORROWED_CLUSTERS, CONFIDENCE

_NODES, _WEIGHTS = leggauss(24)
_MOST_FREEDOM = 100  # more would narrow an interval by 1%


def _area_beyond(angle: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """The integral of cos^(freedom - 1) from `angle` to π/2, by Gauss and Legendre's rule."""
    half = (np.pi / 2 - angle) / 2
    return half * (np.cos(angle[..., None] + half[..., None] * (_NODES + 1)) ** (freedom[..., None] - 1) @ _WEIGHTS)


def student_tail(t: ArrayLike, freedom: ArrayLike) -> np.ndarray:
    """The two-sided p of `t`. With t = sqrt(freedom) tan θ, the density of θ is proportional to cos^(freedom - 1)."""
    freedom = np.clip(freedom, 1, _MOST_FREEDOM).astype(float)
    angle = np.arctan(np.abs(t) / np.sqrt(freedom))
    return _area_beyond(angle, freedom) / _area_beyond(np.zeros_like(freedom), freedom)


def student_quantile(p: float, freedom: ArrayLike) -> np.ndarray:
    """The t below which a share `p` of the distribution lies, for `p` over a half."""
    distinct, which = np.unique(np.clip(freedom, 1, _MOST_FREEDOM).round(1), return_inverse=True)
    angle = np.zeros(len(distinct))
    wanted = 2 * (1 - p) * _area_beyond(angle, distinct)
    for _ in range(12):  # Newton's method, which on a convex curve never overshoots
        angle += (_area_beyond(angle, distinct) - wanted) / np.cos(angle) ** (distinct - 1)
    return (np.sqrt(distinct) * np.tan(angle))[which]


def margin(error: np.ndarray, freedom: ArrayLike) -> np.ndarray:
    """Half the width of a 95% interval."""
    return error * student_quantile((1 + CONFIDENCE) / 2, freedom)


def q_values(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's false discovery rates. NaN stands for no test."""
    order = np.argsort(p, axis=None)[: np.isfinite(p).sum()]
    scaled = p.ravel()[order] * len(order) / np.arange(1, len(order) + 1)
    q = np.full(p.size, np.nan)
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
    return q.reshape(p.shape)


@dataclass(frozen=True)
class Estimate:
    """Values with their 95% intervals, which are NaN where there are too few clusters."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


def clustered_means(values: np.ndarray, weights: np.ndarray, part: np.ndarray, parts: int) -> Estimate:
    """The weighted mean of each part, from one row for each cluster in it.

    With shares h = weight / Σ weight, the variance is Σ (h (value - mean))² / (1 - h), and it has 1 / Σ h² - 1 degrees
    of freedom (after Bell & McCaffrey 2002). A part with few clusters leans on how the clusters of the others differ.
    """
    total = np.bincount(part, weights, parts)
    share, clusters = weights / total[part], np.bincount(part, minlength=parts)
    mean = np.where(clusters > 0, np.bincount(part, share * values, parts), np.nan)
    variance = np.bincount(part, (share * (values - mean[part])) ** 2 / (1 - share).clip(1e-9), parts)
    effective_n = 1 / np.bincount(part, share**2, parts).clip(1e-12)
    freedom = np.where(clusters > 1, effective_n - 1, 0)
    usual = (freedom * variance * effective_n).sum() / max(freedom.sum(), 1e-12)  # the variance of one cluster
    borrowed = np.minimum(freedom.sum() - freedom, BORROWED_CLUSTERS)
    variance = (freedom * variance + borrowed * usual / effective_n) / (freedom + borrowed).clip(1e-12)
    half = np.where(freedom + borrowed > 0, margin(np.sqrt(variance), freedom + borrowed), np.nan)
    return Estimate(mean, mean - half, mean + half)


def folds_of(cluster: np.ndarray, order_by: np.ndarray, most: int) -> np.ndarray:
    """Join clusters into at most `most` folds, dealt in turn by their mean `order_by`, so that the folds are alike.

    Sums of independent clusters are independent, so a fold is a valid cluster too.
    """
    _, cluster = np.unique(cluster, return_inverse=True)
    means = np.bincount(cluster, order_by) / np.bincount(cluster)
    return (np.argsort(np.argsort(means, kind="stable")) % most)[cluster]

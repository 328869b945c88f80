"""95% intervals that respect the units of evidence: Student's t, clustered means and the jackknife."""

from dataclasses import dataclass

import numpy as np
import scipy  # loads each submodule when it is first used
from numpy.typing import ArrayLike

CONFIDENCE = 0.95
BORROWED_CLUSTERS = 5  # a part's spread is pulled toward that of the others as by so many clusters. A convention
_MOST_FREEDOM = 100  # more would narrow an interval by 1%, and no units are that independent


def student_tail(t: ArrayLike, freedom: ArrayLike) -> np.ndarray:
    """The two-sided p of `t`."""
    return 2 * scipy.special.stdtr(np.clip(freedom, 1, _MOST_FREEDOM), -np.abs(t))


def margin(error: ArrayLike, freedom: ArrayLike) -> np.ndarray:
    """Half the width of the interval for this standard error."""
    distinct, which = np.unique(np.clip(freedom, 1, _MOST_FREEDOM).round(1), return_inverse=True)  # a quantile is slow
    return error * scipy.special.stdtrit(distinct, (1 + CONFIDENCE) / 2)[which]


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


def leave_one_out(folds: int) -> np.ndarray:
    """[replicate, fold]: weights for all the folds, and then for all but each in turn."""
    return np.vstack([np.ones(folds), 1 - np.eye(folds)])


def jackknife_error(left_out: np.ndarray, present: np.ndarray) -> np.ndarray:
    """sqrt((n - 1) / n Σ (θ[k] - their mean)²), over the n estimates θ [row, fold] whose fold is `present`."""
    folds = present.sum(axis=1).clip(1)
    mean = (left_out * present).sum(axis=1) / folds
    return np.sqrt((folds - 1) / folds * (present * (left_out - mean[:, None]) ** 2).sum(axis=1))


def folds_of(cluster: np.ndarray, order_by: np.ndarray, most: int) -> np.ndarray:
    """Join clusters into at most `most` folds, filled in turn by their mean `order_by`, so that the folds are alike.

    Sums of independent clusters are independent, so a fold is a valid cluster too.
    """
    _, cluster = np.unique(cluster, return_inverse=True)
    means = np.bincount(cluster, order_by) / np.bincount(cluster)
    return (np.argsort(np.argsort(means, kind="stable")) % most)[cluster]

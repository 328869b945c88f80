"""The distance between a word's mean contexts in each two periods, from pairs of different clusters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.cells import Cells
from driftgraph.analytics.change.estimation.constants import SHARED_LENGTH
from driftgraph.analytics.change.estimation.shrinkage import corrected_weights
from driftgraph.analytics.change.estimation.vector_rows import add_multiples, dot, dots, full_rows, weighted_sums
from driftgraph.analytics.design.time_scale import TimeScale
from driftgraph.analytics.stats.grouped import tally
from driftgraph.analytics.stats.products import Pairs
from driftgraph.analytics.stats.table import Table
from driftgraph.simd import kernel

_RIDGE = 1e-4
_UNCONNECTED = 0.05 / _RIDGE  # an inflation that only the ridge keeps finite: no stratum links the two periods


@dataclass
class Links(Table):
    """A row for each link. `distance` is one minus the cosine, and `noise` its deviation if it is truly zero."""

    word: np.ndarray
    earlier: np.ndarray
    later: np.ndarray
    distance: np.ndarray
    noise: np.ndarray

    def corrected(self, scale: TimeScale) -> pd.DataFrame:
        """The links with their `lag`, their `corrected` weight and its upper bound."""
        lag = scale.lag(self.earlier, self.later)
        weight, high = corrected_weights(self.distance, self.noise, scale.alike(self.earlier, self.later))
        ends = {"word": self.word, "earlier": self.earlier, "later": self.later}
        return pd.DataFrame({**ends, "lag": lag, "corrected": weight, "corrected_high": high})


@kernel
def _within_clusters(
    word: np.ndarray,
    cluster: np.ndarray,
    period: np.ndarray,
    residuals: np.ndarray,
    weight: np.ndarray,
    products: np.ndarray,
    weights: np.ndarray,
) -> None:
    """[word, s, t]: the sums of r[i] · r[j] and of the weights' products, over cells i and j of one cluster."""
    begin = 0
    for row in range(len(word)):
        if cluster[row] != cluster[begin]:
            begin = row
        for other in range(begin, row + 1):
            product, s, t = dot(residuals, row, residuals, other), period[row], period[other]
            for _ in range(1 if other == row else 2):
                products[word[row], s, t] += product
                weights[word[row], s, t] += weight[row] * weight[other]
                s, t = t, s


def _diagonal(matrices: np.ndarray) -> np.ndarray:
    return np.einsum("wtt->wt", matrices)


@dataclass(frozen=True)
class _TwoWayFit:
    """`residuals` are the cells' without their stratum's own effect, where centering had also taken part of a change.

    `inflation` [word, s, t] is the factor by which fitting the strata raises the variance of two periods' difference.
    """

    residuals: np.ndarray
    inflation: np.ndarray


def _fit_periods_and_strata(cells: Cells, period: np.ndarray, periods: int) -> _TwoWayFit:
    """Weighted least squares for cell = a[stratum] + b[period], as in a two-way analysis of variance.

    With the weights w[stratum, period] and their shares π in each stratum, the periods' sums of centered residuals
    are Q = C b, where C = diag(Σ w) - wᵀ π. So b = C⁻¹ Q, and centering took π b off each stratum beside its own a.
    """
    words, strata = cells.words, len(cells.means) // cells.words
    group = cells.word * strata + cells.stratum
    weight = tally(group, period, cells.weight, (words * strata, periods)).reshape(words, strata, periods)
    share, of_period = weight / weight.sum(axis=2, keepdims=True).clip(1e-12), weight.sum(axis=1).clip(1e-6)
    # The ridge settles the level that all periods share, which cancels in every difference.
    information = (1 + _RIDGE) * of_period[:, :, None] * np.eye(periods) - weight.swapaxes(1, 2) @ share
    covariance = np.linalg.inv(information)
    taken = share @ covariance @ _period_sums(cells.residuals, cells, period, periods)
    residuals = cells.residuals.copy()
    add_multiples(residuals, cells.weight, full_rows(taken.reshape(words * strata, -1).astype(np.float32)), group)

    own = _diagonal(covariance)
    variance = own[:, :, None] + own[:, None, :] - 2 * covariance
    inflation = variance / (1 / of_period[:, :, None] + 1 / of_period[:, None, :])
    # Each further stratum also takes a degree of freedom from the residuals that show the noise.
    freedom = np.bincount(cells.word, minlength=words) - (of_period > 1e-6).sum(axis=1)
    left = freedom - (weight.any(axis=2).sum(axis=1) - 1)
    inflation *= np.where(left > 0, freedom / left.clip(1), np.nan)[:, None, None]
    return _TwoWayFit(residuals, np.where(inflation < _UNCONNECTED, inflation, np.nan))


def _period_sums(residuals: np.ndarray, cells: Cells, period: np.ndarray, periods: int) -> np.ndarray:
    """[word, period, dimension]"""
    sums = weighted_sums(residuals, np.ones(len(period)), cells.word * periods + period, cells.words * periods)
    return sums.reshape(cells.words, periods, -1)


def measure_links(
    cells: Cells, period: np.ndarray, cosine_squared: np.ndarray, present: np.ndarray, rows: np.ndarray
) -> Links:
    """The links between the periods where a word is `present` [word, period], when the cells lie in `period`.

    With m[s, t] the mean product of a cell of period s and a cell of t from another cluster, the squared distance is
    m[s, s] + m[t, t] - 2 m[s, t]. `rows` are the numbers by which the links name the words.
    """
    words, periods = present.shape
    fit = _fit_periods_and_strata(cells, period, periods) if len(cells.means) > words else None
    residuals, same_cluster = fit.residuals if fit else cells.residuals, Pairs(*np.zeros((2, words, periods, periods)))
    _within_clusters(
        cells.word, cells.cluster, period, residuals, cells.weight, same_cluster.products, same_cluster.weights
    )
    weight = tally(cells.word, period, cells.weight, (words, periods))
    all_pairs = Pairs.among(_period_sums(residuals, cells, period, periods), weight)
    across_clusters = all_pairs.without(same_cluster)
    word, s, t = np.nonzero(np.triu(present[:, :, None] & present[:, None, :], 1))

    def squared_distance(products: np.ndarray) -> np.ndarray:
        return products[word, s, s] + products[word, t, t] - 2 * products[word, s, t]

    distance, pairs = squared_distance(across_clusters.mean), across_clusters.weights
    pairs = np.where(pairs > 1e-6, pairs, np.nan)
    squares = _diagonal(same_cluster.products)
    fourths = tally(cells.word, period, dots(residuals, residuals) ** 2, (words, periods))
    within = (squares**2 - fourths).clip(0) / _diagonal(pairs) ** 2
    across = 2 * squares[word, s] * squares[word, t] / pairs[word, s, t] ** 2
    noise = np.sqrt(2 * cosine_squared[word] * (within[word, s] + within[word, t] + across))
    if fit:  # leaving out each cluster's own products took off the noise of plain means, and the fit has more
        inflation = fit.inflation[word, s, t]
        distance -= (inflation - 1) * (squared_distance(all_pairs.mean) - distance)
        noise *= inflation

    twice_length = 2 * (cells.length.clip(0) + SHARED_LENGTH)[word]
    scaled = [(values / twice_length).astype(np.float32) for values in (distance, noise)]
    return Links(rows[word].astype(np.int32), s.astype(np.int16), t.astype(np.int16), *scaled)

"""The distance between a word's mean contexts in each two periods, from pairs of different clusters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.cells import Cells
from driftgraph.analytics.change.estimation.constants import SHARED_LENGTH
from driftgraph.analytics.change.estimation.shrinkage import corrected_weights
from driftgraph.analytics.change.estimation.vector_rows import dot, dots, weighted_sums
from driftgraph.analytics.stats.grouped import tally
from driftgraph.analytics.stats.products import Pairs
from driftgraph.analytics.stats.table import Table
from driftgraph.simd import kernel


@dataclass
class Links(Table):
    """A row for each link. `distance` is one minus the cosine, and `noise` its deviation if it is truly zero."""

    word: np.ndarray
    earlier: np.ndarray
    later: np.ndarray
    distance: np.ndarray
    noise: np.ndarray

    def corrected(self, steps: np.ndarray) -> pd.DataFrame:
        """The links with their `lag`, their `corrected` weight and its upper bound."""
        lag = (steps[self.later] - steps[self.earlier]).astype(np.int32)
        weight, high = corrected_weights(self.distance, self.noise, lag)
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


def measure_links(
    cells: Cells, period: np.ndarray, cosine_squared: np.ndarray, present: np.ndarray, rows: np.ndarray
) -> Links:
    """The links between the periods where a word is `present` [word, period], when the cells lie in `period`.

    With m[s, t] the mean product of a cell of period s and a cell of t from another cluster, the squared distance is
    m[s, s] + m[t, t] - 2 m[s, t]. `rows` are the numbers by which the links name the words.
    """
    words, periods = present.shape
    sums = weighted_sums(cells.residuals, np.ones(len(period)), cells.word * periods + period, words * periods)
    same_cluster = Pairs(*np.zeros((2, words, periods, periods)))
    _within_clusters(
        cells.word, cells.cluster, period, cells.residuals, cells.weight, same_cluster.products, same_cluster.weights
    )
    weight = tally(cells.word, period, cells.weight, (words, periods))
    across_clusters = Pairs.among(sums.reshape(words, periods, -1), weight).without(same_cluster)
    products = across_clusters.mean
    pairs = np.where(np.isnan(products), np.nan, across_clusters.weights)

    word, s, t = np.nonzero(np.triu(present[:, :, None] & present[:, None, :], 1))
    distance = products[word, s, s] + products[word, t, t] - 2 * products[word, s, t]
    squares = _diagonal(same_cluster.products)
    fourths = tally(cells.word, period, dots(cells.residuals, cells.residuals) ** 2, (words, periods))
    within = (squares**2 - fourths).clip(0) / _diagonal(pairs) ** 2
    across = 2 * squares[word, s] * squares[word, t] / pairs[word, s, t] ** 2
    noise = np.sqrt(2 * cosine_squared[word] * (within[word, s] + within[word, t] + across))

    twice_length = 2 * (cells.length.clip(0) + SHARED_LENGTH)[word]
    scaled = [(values / twice_length).astype(np.float32) for values in (distance, noise)]
    return Links(rows[word].astype(np.int32), s.astype(np.int16), t.astype(np.int16), *scaled)

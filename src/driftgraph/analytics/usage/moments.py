"""Sums over pairs of *different* clusters, from which every corrected estimate follows.

Let r[c, t] be the weighted residual of cluster c in period t, and h a contrast over periods. The squared length
of D = Σ h[t] r[c, t] is inflated by each cluster's own noise. Leaving out each cluster's product with itself,

    U(h) = Σ over c ≠ c' of d[c] · d[c'],    d[c] = Σ over t of h[t] r[c, t],

has mean zero when nothing changed, however few or uneven the clusters are.
"""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.usage.cells import Cells, scramble
from driftgraph.analytics.usage.units import Units
from driftgraph.simd import LANES, fma, kernel, load, padded_rows, splat, store, total

_PAIRS = 1500  # sampled to learn how alike a word's residuals are


@dataclass
class Moments:
    """Arrays with a row for each word. The last axes run over periods."""

    gram: np.ndarray  # [word, draw, s, t]: products of period sums. Draw 0 is real; the others flip clusters' signs
    own: np.ndarray  # the part of `gram` that pairs a cluster with itself
    own_unshrunk: np.ndarray  # the same, made up for what centering took away
    own_weight: np.ndarray  # the products of weights within clusters
    own_squared: np.ndarray  # [word, t]: the sum of the cells' fourth powers
    weight: np.ndarray  # [word, t]
    clusters: np.ndarray  # [word, t]
    alike: np.ndarray  # [word]: the mean squared cosine of two cells' residuals

    def statistic(self, contrasts: np.ndarray) -> np.ndarray:
        """U for contrasts [word, k, t], as [word, draw, k]."""
        raw = np.einsum("wbkt,wkt->wbk", contrasts[:, None].astype(np.float32) @ self.gram, contrasts)
        raw[:, 0] -= _form(contrasts, self.own_unshrunk)
        raw[:, 1:] -= _form(contrasts, self.own)[:, None]
        return raw

    def null_deviation(self, contrasts: np.ndarray) -> np.ndarray:
        """The standard deviation of U when nothing changed, as [word, k]."""
        pairs = _form(contrasts, self.own) ** 2 - np.einsum("wkt,wt->wk", contrasts**4, self.own_squared)
        return np.sqrt(2 * self.alike[:, None] * pairs.clip(0))

    def scale(self, contrasts: np.ndarray) -> np.ndarray:
        """The mean of U when the word moves by a distance of 1 along centered `contrasts`."""
        squares = contrasts**2
        return np.einsum("wkt,wt->wk", squares, self.weight) ** 2 - _form(squares, self.own_weight)

    def distances(self) -> tuple[np.ndarray, np.ndarray]:
        """The squared distance between each two periods' means, and its deviation when it is truly zero."""
        pairs = self.weight[:, :, None] * self.weight[:, None, :] - self.own_weight
        pairs[pairs < 1e-6] = np.nan
        products, own = (self.gram[:, 0] - self.own) / pairs, np.einsum("wtt->wt", self.own)
        squares = np.einsum("wtt->wt", products)
        within = (own**2 - self.own_squared).clip(0) / np.einsum("wtt->wt", pairs) ** 2
        variance = within[:, :, None] + within[:, None, :] + 2 * own[:, :, None] * own[:, None, :] / pairs**2
        distance = squares[:, :, None] + squares[:, None, :] - 2 * products
        return distance, np.sqrt(2 * self.alike[:, None, None] * variance)


def _form(contrasts: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    return np.einsum("wkt,wkt->wk", contrasts @ matrices, contrasts)


@kernel
def dot(one: np.ndarray, row: int, other: np.ndarray, other_row: int) -> float:
    width, sums = one.shape[1], splat(0.0)
    for at in range(0, width, LANES):
        sums = fma(load(one, row * width + at), load(other, other_row * width + at), sums)
    return total(sums)


@kernel
def _grams(
    bounds: np.ndarray, residuals: np.ndarray, period: np.ndarray, signs: np.ndarray, sums: np.ndarray, gram: np.ndarray
) -> None:
    """Bit `draw` of `signs` flips a row in that draw."""
    _, draws, periods, _ = gram.shape
    width = residuals.shape[1]
    for word in range(len(bounds) - 1):
        for at in range(0, sums.size, LANES):
            store(sums, at, splat(0.0))
        for row in range(bounds[word], bounds[word + 1]):
            for draw in range(draws):
                sign, target = splat(1 - 2 * (signs[row] >> draw & 1)), (period[row] * draws + draw) * width
                for at in range(0, width, LANES):
                    store(sums, target + at, fma(sign, load(residuals, row * width + at), load(sums, target + at)))
        for draw in range(draws):
            for s in range(periods):
                for t in range(s + 1):
                    product = dot(sums, s * draws + draw, sums, t * draws + draw)
                    gram[word, draw, s, t] = gram[word, draw, t, s] = product


@kernel
def _within_clusters(
    bounds: np.ndarray,
    residuals: np.ndarray,
    period: np.ndarray,
    cluster: np.ndarray,
    weight: np.ndarray,
    unshrink: np.ndarray,
    squares: np.ndarray,
    own: np.ndarray,
    alike: np.ndarray,
) -> None:
    for word in range(len(bounds) - 1):
        first, size = bounds[word], bounds[word + 1] - bounds[word]
        begin = first
        for row in range(first, first + size):
            if cluster[row] != cluster[begin]:
                begin = row
            for other in range(begin, row + 1):
                product, s, t = dot(residuals, row, residuals, other), period[row], period[other]
                squares[row] = product
                for _ in range(1 if other == row else 2):
                    own[0, word, s, t] += product
                    own[1, word, s, t] += product * unshrink[row] * unshrink[other]
                    own[2, word, s, t] += weight[row] * weight[other]
                    s, t = t, s
        products = lengths = 1e-30
        for pair in range(min(_PAIRS, size * (size - 1) // 2)):
            row = pair % size
            other = first + (row + 1 + (pair // size if size < 60 else pair * 7919 % (size - 1))) % size
            if cluster[first + row] != cluster[other]:
                products += dot(residuals, first + row, residuals, other) ** 2
                lengths += squares[first + row] * squares[other]
        alike[word] = products / lengths


def measure(cells: Cells, units: Units, period_of_cell: np.ndarray, flips: int, seed: int) -> Moments:
    """The moments of a block of words when the cells lie in the given periods, with `flips` null draws."""
    words, periods = len(cells.bounds) - 1, units.periods
    period, cluster = period_of_cell[cells.cell], units.cluster[cells.cell]
    word = np.repeat(np.arange(words), np.diff(cells.bounds))
    # Each word gets its own flips, keyed by something that does not depend on its place in the block.
    salt = np.add.reduceat(cells.cell, cells.bounds[:-1])[word]
    signs = (scramble(cluster + (salt << 24), seed) >> np.uint64(8)).astype(np.int64) & ~1
    gram = np.empty((words, flips + 1, periods, periods), np.float32)
    _grams(
        cells.bounds, cells.residuals, period, signs, padded_rows((flips + 1) * periods, cells.residuals.shape[1]), gram
    )

    own, squares, alike = np.zeros((3, words, periods, periods)), np.empty(len(word)), np.empty(words)
    unshrink = 1 / np.sqrt((1 - cells.leverage).clip(0.05))
    _within_clusters(cells.bounds, cells.residuals, period, cluster, cells.weight, unshrink, squares, own, alike)

    def by_period(values: np.ndarray) -> np.ndarray:
        return np.bincount(word * periods + period, values, words * periods).reshape(words, periods)

    opens = np.r_[True, (np.diff(cluster) != 0) | (np.diff(period) != 0) | (np.diff(word) != 0)]
    return Moments(
        gram, own[0], own[1], own[2], by_period(squares**2), by_period(cells.weight), by_period(opens), alike
    )


@kernel
def _project(
    bounds: np.ndarray, residuals: np.ndarray, factor: np.ndarray, run: np.ndarray, work: np.ndarray, along: np.ndarray
) -> None:
    width = residuals.shape[1]
    for word in range(len(bounds) - 1):
        for at in range(0, 2 * width, LANES):
            store(work, at, splat(0.0))
        for target in range(2):  # row 0 of `work` becomes D, and then row 1 each cluster's d in turn
            begin = bounds[word]
            for row in range(bounds[word], bounds[word + 1]):
                for at in range(0, width, LANES):
                    value = fma(splat(factor[row]), load(residuals, row * width + at), load(work, target * width + at))
                    store(work, target * width + at, value)
                if target and (row + 1 == len(run) or run[row + 1] != run[row]):
                    for cell in range(begin, row + 1):
                        along[cell] = dot(residuals, cell, work, 0) - dot(residuals, cell, work, 1)
                    begin = row + 1
                    for at in range(0, width, LANES):
                        store(work, width + at, splat(0.0))


def project(cells: Cells, factor: np.ndarray, run: np.ndarray) -> np.ndarray:
    """Each cell's residual · (D - its own cluster's d), where D = Σ factor * residual and `run` numbers clusters.

    A cluster has no say in the direction that it is measured along, so noise does not look like a trend.
    """
    along = np.empty(len(run))
    _project(cells.bounds, cells.residuals, factor, run, padded_rows(2, cells.residuals.shape[1]), along)
    return along

"""Sums over pairs of *different* clusters, from which every corrected estimate follows.

Let r[i] be the weighted residual of cell i, and f[i] a contrast over time, centered within the cell's stratum. Cluster
c contributes d[c] = Σ f[i] r[i] over its cells. The squared length of D = Σ d[c] is inflated by each cluster's own
noise. Leaving out each cluster's product with itself,

    U = Σ over c ≠ c' of d[c] · d[c'] = |D|² - Σ |d[c]|²,

has mean zero when nothing changed, however few or uneven the clusters are. Centering shrinks each residual, so
in the second term r[i] is divided by sqrt(1 - leverage[i]), as in HC2 standard errors. Null draws give each cluster
a random sign (a wild cluster bootstrap).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.analytics.change.estimation.cells import Cells
from driftgraph.analytics.change.estimation.vector_rows import add_row, clear_row, dot
from driftgraph.analytics.stats.grouped import tally
from driftgraph.simd import kernel, padded_rows

_PAIRS = 1500  # sampled to learn how alike a word's residuals are
_MOST_LEVERAGE = 0.95


@dataclass
class PairSums:
    statistic: np.ndarray  # [word, contrast]: U
    flipped: np.ndarray  # [word, contrast, draw]: U with random signs
    # Of U when nothing changed: sqrt(2 cos² Σ over c ≠ c' of |d[c]|² |d[c']|²).
    deviation: np.ndarray  # [word, contrast]
    scale: np.ndarray  # [word, contrast]: the mean of U when the word moves by 1, Σ over c ≠ c' of q[c] q[c']


@dataclass
class Contrasts:
    """For contrast k, a cell's f is `shapes[period, k] - means[word, stratum, k]`. See `shapes_of` for those."""

    shapes: np.ndarray
    means: np.ndarray

    @classmethod
    def centered(cls, cells: Cells, shapes: np.ndarray, strata: int) -> Self:
        group, shape = cells.word * strata + cells.stratum, (cells.words * strata, len(shapes))
        weight = tally(group, cells.period, cells.weight, shape)
        means = np.einsum("gt,tk->gk", weight, shapes) / weight.sum(axis=1, keepdims=True).clip(1e-12)
        return cls(shapes, means.reshape(cells.words, strata, -1))


def unshrinking(cells: Cells) -> np.ndarray:
    return 1 / np.sqrt(1 - cells.leverage.clip(max=_MOST_LEVERAGE))


@kernel
def _squared_totals(
    bounds: np.ndarray,
    residuals: np.ndarray,
    period: np.ndarray,
    stratum: np.ndarray,
    unshrink: np.ndarray,
    signs: np.ndarray,
    shapes: np.ndarray,
    means: np.ndarray,
    sums: np.ndarray,
    squares: np.ndarray,
) -> None:
    """|D|² as [word, contrast, draw]. Draw 0 is real; in the others, that bit of `signs` flips a row.

    With R the sum of the residuals of a period or a stratum, D = Σ shapes[t] R[t] - Σ means[s] R[s]. `sums` has a row
    for each period and draw, then for each stratum and draw, and three to work in. Stratum 0's R is what the others
    leave. Contrast k is a step up after period k, except for the last, so the first sum only needs a running total.
    """
    periods, strata, draws = len(shapes), means.shape[1], squares.shape[2]
    everything, shaped, total = len(sums) - 3, len(sums) - 2, len(sums) - 1
    for word in range(len(bounds) - 1):
        for row in range(everything):
            clear_row(sums, row)
        for row in range(bounds[word], bounds[word + 1]):
            for draw in range(draws):
                factor = unshrink[row] * (1 - 2 * (signs[row] >> draw & 1)) if draw else 1.0
                add_row(sums, period[row] * draws + draw, factor, residuals, row)
                if stratum[row]:
                    add_row(sums, (periods + stratum[row]) * draws + draw, factor, residuals, row)
        for draw in range(draws):
            clear_row(sums, everything)
            clear_row(sums, shaped)
            for t in range(periods):
                add_row(sums, everything, 1.0, sums, t * draws + draw)
                add_row(sums, shaped, shapes[t, periods - 1], sums, t * draws + draw)
            for contrast in range(periods - 1, -1, -1):
                if contrast == periods - 2:
                    clear_row(sums, shaped)
                if contrast < periods - 1:
                    add_row(sums, shaped, 1.0, sums, (contrast + 1) * draws + draw)
                first = means[word, 0, contrast]
                clear_row(sums, total)
                add_row(sums, total, 1.0, sums, shaped)
                add_row(sums, total, -first, sums, everything)
                for s in range(1, strata):
                    add_row(sums, total, first - means[word, s, contrast], sums, (periods + s) * draws + draw)
                squares[word, contrast, draw] = dot(sums, total, sums, total)


@kernel
def _own_terms(
    word: np.ndarray,
    cluster: np.ndarray,
    residuals: np.ndarray,
    period: np.ndarray,
    stratum: np.ndarray,
    unshrink: np.ndarray,
    weight: np.ndarray,
    shapes: np.ndarray,
    means: np.ndarray,
    work: np.ndarray,
    own: np.ndarray,
    own_squared: np.ndarray,
    share: np.ndarray,
    share_squared: np.ndarray,
) -> None:
    """Σ |d[c]|², Σ |d[c]|⁴, Σ q[c] and Σ q[c]² as [word, contrast], where q[c] = Σ f[i]² weight[i] over c's cells."""
    begin = 0
    for end in range(1, len(word) + 1):
        if end < len(word) and cluster[end] == cluster[begin]:
            continue
        at, alone = word[begin], dot(residuals, begin, residuals, begin) * unshrink[begin] ** 2
        for contrast in range(shapes.shape[1]):
            factor = shapes[period[begin], contrast] - means[at, stratum[begin], contrast]
            square, q = factor**2 * alone, factor**2 * weight[begin]
            if end - begin > 1:
                clear_row(work, 0)
                q = 0.0
                for row in range(begin, end):
                    factor = shapes[period[row], contrast] - means[at, stratum[row], contrast]
                    add_row(work, 0, factor * unshrink[row], residuals, row)
                    q += factor**2 * weight[row]
                square = dot(work, 0, work, 0)
            own[at, contrast] += square
            own_squared[at, contrast] += square**2
            share[at, contrast] += q
            share_squared[at, contrast] += q**2
        begin = end


@kernel
def _mean_squared_cosines(
    bounds: np.ndarray, residuals: np.ndarray, cluster: np.ndarray, squares: np.ndarray, out: np.ndarray
) -> None:
    for word in range(len(bounds) - 1):
        first, size = bounds[word], bounds[word + 1] - bounds[word]
        products = lengths = 1e-30
        for row in range(first, first + size):
            squares[row] = dot(residuals, row, residuals, row)
        for pair in range(min(_PAIRS, size * (size - 1) // 2)):
            # All pairs of a few cells, or scattered pairs of many.
            gap = pair // size if size < 60 else pair * 7919 % (size - 1)
            row, other = first + pair % size, first + (pair + 1 + gap) % size
            if cluster[row] != cluster[other]:
                products += dot(residuals, row, residuals, other) ** 2
                lengths += squares[row] * squares[other]
        out[word] = products / lengths


def mean_squared_cosine(cells: Cells) -> np.ndarray:
    """For each word, the mean squared cosine of two clusters' residuals: one over their effective dimension."""
    cosine_squared = np.empty(cells.words)
    _mean_squared_cosines(cells.bounds, cells.residuals, cells.cluster, np.empty(len(cells.word)), cosine_squared)
    return cosine_squared


def pair_sums(
    cells: Cells, contrasts: Contrasts, cosine_squared: np.ndarray, signs: np.ndarray, flips: int
) -> PairSums:
    """`signs` is a random whole number for each cluster."""
    shapes, means, width = contrasts.shapes, contrasts.means, cells.residuals.shape[1]
    words, strata, count = means.shape
    rows = cells.residuals, cells.period, cells.stratum, unshrinking(cells)

    squares, sums = np.empty((words, count, 1 + flips)), padded_rows((len(shapes) + strata) * (1 + flips) + 3, width)
    _squared_totals(cells.bounds, *rows, signs[cells.cluster], shapes, means, sums, squares)
    own, own_squared, share, share_squared = terms = np.zeros((4, words, count))
    _own_terms(cells.word, cells.cluster, *rows, cells.weight, shapes, means, padded_rows(1, width), *terms)

    return PairSums(
        statistic=squares[:, :, 0] - own,
        flipped=squares[:, :, 1:] - own[:, :, None],
        deviation=np.sqrt(2 * cosine_squared[:, None] * (own**2 - own_squared).clip(0)),
        scale=share**2 - share_squared,
    )

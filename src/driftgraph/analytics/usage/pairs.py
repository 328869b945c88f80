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

import numpy as np

from driftgraph.analytics.usage.cells import Cells
from driftgraph.analytics.usage.rows import add_row, clear_row, dot, tally
from driftgraph.simd import kernel, padded_rows

_PAIRS = 1500  # sampled to learn how alike a word's residuals are
_MOST_LEVERAGE = 0.95


@dataclass
class PairSums:
    statistic: np.ndarray  # [word, contrast]: U
    flipped: np.ndarray  # [word, contrast, draw]: U with random signs
    deviation: (
        np.ndarray
    )  # [word, contrast]: of U when nothing changed, sqrt(2 alike Σ over c ≠ c' of |d[c]|² |d[c']|²)
    scale: np.ndarray  # [word, contrast]: the mean of U when the word moves by 1, Σ over c ≠ c' of q[c] q[c']


def centered_contrasts(cells: Cells, shapes: np.ndarray, strata: int) -> np.ndarray:
    """f as [word, stratum, period, contrast]: `shapes` [period, contrast] less their weighted mean in each stratum."""
    weight = tally(cells.word * strata + cells.stratum, cells.period, cells.weight, (cells.words * strata, len(shapes)))
    means = weight @ shapes / weight.sum(axis=1, keepdims=True).clip(1e-12)
    return (shapes - means[:, None]).reshape(cells.words, strata, *shapes.shape)


def unshrinking(cells: Cells) -> np.ndarray:
    return 1 / np.sqrt(1 - cells.leverage.clip(max=_MOST_LEVERAGE))


@kernel
def _squared_totals(
    bounds: np.ndarray,
    residuals: np.ndarray,
    slot: np.ndarray,
    unshrink: np.ndarray,
    signs: np.ndarray,
    contrasts: np.ndarray,
    sums: np.ndarray,
    filled: np.ndarray,
    squares: np.ndarray,
) -> None:
    """|D|² as [word, contrast, draw]. Draw 0 is real; in the others, that bit of `signs` flips a row.

    Rows with one slot (stratum and period) have one f, so they are summed first. The last row of `sums` holds D.
    """
    _, count, draws = squares.shape
    slots, total = len(filled), len(sums) - 1
    for word in range(len(bounds) - 1):
        for row in range(bounds[word], bounds[word + 1]):
            first = slot[row] * draws
            if filled[slot[row]] != word:
                filled[slot[row]] = word
                for draw in range(draws):
                    clear_row(sums, first + draw)
            add_row(sums, first, 1.0, residuals, row)
            for draw in range(1, draws):
                add_row(sums, first + draw, unshrink[row] * (1 - 2 * (signs[row] >> draw & 1)), residuals, row)
        for draw in range(draws):
            for contrast in range(count):
                clear_row(sums, total)
                for at in range(slots):
                    if filled[at] == word:
                        add_row(sums, total, contrasts[word, at, contrast], sums, at * draws + draw)
                squares[word, contrast, draw] = dot(sums, total, sums, total)


@kernel
def _own_terms(
    word: np.ndarray,
    cluster: np.ndarray,
    residuals: np.ndarray,
    slot: np.ndarray,
    unshrink: np.ndarray,
    weight: np.ndarray,
    contrasts: np.ndarray,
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
        for contrast in range(contrasts.shape[2]):
            factor = contrasts[at, slot[begin], contrast]
            square, q = factor**2 * alone, factor**2 * weight[begin]
            if end - begin > 1:
                clear_row(work, 0)
                q = 0.0
                for row in range(begin, end):
                    factor = contrasts[at, slot[row], contrast]
                    add_row(work, 0, factor * unshrink[row], residuals, row)
                    q += factor**2 * weight[row]
                square = dot(work, 0, work, 0)
            own[at, contrast] += square
            own_squared[at, contrast] += square**2
            share[at, contrast] += q
            share_squared[at, contrast] += q**2
        begin = end


@kernel
def _alike(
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


def alikeness(cells: Cells) -> np.ndarray:
    """For each word, the mean squared cosine of two clusters' residuals: one over their effective dimension."""
    alike = np.empty(cells.words)
    _alike(cells.bounds, cells.residuals, cells.cluster, np.empty(len(cells.word)), alike)
    return alike


def pair_sums(cells: Cells, contrasts: np.ndarray, alike: np.ndarray, signs: np.ndarray, flips: int) -> PairSums:
    """`contrasts` come from `centered_contrasts`. `signs` is a random whole number for each cluster."""
    words, strata, periods, count = contrasts.shape
    contrasts, slot = contrasts.reshape(words, strata * periods, count), cells.stratum * periods + cells.period
    unshrink, width = unshrinking(cells), cells.residuals.shape[1]

    squares, filled = np.empty((words, count, 1 + flips)), np.full(strata * periods, -1)
    sums = padded_rows(len(filled) * (1 + flips) + 1, width)
    _squared_totals(
        cells.bounds, cells.residuals, slot, unshrink, signs[cells.cluster], contrasts, sums, filled, squares
    )
    own, own_squared, share, share_squared = np.zeros((4, words, count))
    rows = cells.word, cells.cluster, cells.residuals, slot, unshrink, cells.weight
    _own_terms(*rows, contrasts, padded_rows(1, width), own, own_squared, share, share_squared)

    return PairSums(
        statistic=squares[:, :, 0] - own,
        flipped=squares[:, :, 1:] - own[:, :, None],
        deviation=np.sqrt(2 * alike[:, None] * (own**2 - own_squared).clip(0)),
        scale=share**2 - share_squared,
    )

"""The products of a word's old and new mean contexts, from which their cosine and its interval follow."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.cells import Cells
from driftgraph.analytics.change.estimation.vector_rows import add_multiples, dots, weighted_sums
from driftgraph.analytics.stats.grouped import tally
from driftgraph.analytics.stats.intervals import leave_one_out
from driftgraph.analytics.stats.products import Pairs
from driftgraph.analytics.stats.table import Table

FOLDS = 8


@dataclass
class Sides(Table):
    """[word, 1 + FOLDS]: from all clusters, and then with each fold of them left out. NaN without a pair of cells."""

    old: np.ndarray  # the mean product of the contexts of two different cells before the break
    new: np.ndarray  # the same, after it
    across: np.ndarray  # of one before and one after

    def at_most(self, distance: np.ndarray) -> "Sides":
        """With the means no further apart than `distance`, squared. What strata explain is no change of the word."""
        excess = (self.old + self.new - 2 * self.across)[:, :1] - distance[:, None]
        return Sides(self.old, self.new, self.across + (np.nan_to_num(excess).clip(0) / 2).astype(np.float32))

    def wider_last(self) -> "Sides":
        """For groups, which have no order: the side with the more varied contexts counts as the new."""
        swap = self.new[:, :1] > self.old[:, :1]
        return Sides(np.where(swap, self.new, self.old), np.where(swap, self.old, self.new), self.across)


def compare_sides(cells: Cells, split: np.ndarray) -> Sides:
    """`split` is each word's first period after its break."""
    vectors = cells.residuals.copy()
    add_multiples(vectors, cells.weight, cells.means, cells.word * (len(cells.means) // cells.words) + cells.stratum)
    fold = (cells.cluster - cells.cluster[cells.bounds[cells.word]]) % FOLDS
    column, shape = FOLDS * (cells.period >= split[cells.word]) + fold, (cells.words, 2 * FOLDS)
    sums = weighted_sums(vectors, np.ones(len(column)), cells.word * shape[1] + column, cells.words * shape[1])
    # A set is one fold on one side.
    squares = (tally(cells.word, column, each, shape) for each in (dots(vectors, vectors), cells.weight**2))
    same_cell = Pairs.within_sets(*squares)
    pairs = Pairs.among(sums.reshape(*shape, -1), tally(cells.word, column, cells.weight, shape)).without(same_cell)
    kept, before, after = leave_one_out(FOLDS), slice(FOLDS), slice(FOLDS, None)

    def mean(one: slice, other: slice) -> np.ndarray:
        return pairs[:, one, other].pooled(kept, kept).mean.astype(np.float32)

    return Sides(mean(before, before), mean(after, after), mean(before, after))

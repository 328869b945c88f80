"""How far apart a word's old and new uses are, from the mean products of their contexts.

With `old`, `new` and `across` the mean cosines of two old uses, two new ones, and one of each, the cosine of the two
mean contexts is across / sqrt(old * new). No use is paired with itself, so noise does not lower it.
"""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.sides import FOLDS, Sides
from driftgraph.analytics.change.kinds.constants import SHARED_PRODUCT, WIDENING_WEIGHT
from driftgraph.analytics.stats.intervals import jackknife_error, margin
from driftgraph.analytics.stats.table import Table


@dataclass
class Degree(Table):
    """From 0 to 1, with its 95% interval. NaN where a side has no use, or neither has two units of evidence."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


def _floored(products: np.ndarray) -> np.ndarray:
    return products.clip(0) + SHARED_PRODUCT


def _cosine_distances(sides: Sides) -> np.ndarray:
    return 1 - (sides.across + SHARED_PRODUCT) / np.sqrt(_floored(sides.old) * _floored(sides.new))


def cosine_distance(sides: Sides) -> np.ndarray:
    """One minus the cosine of the old and the new mean context: 0 for the same contexts, 1 for nothing in common."""
    return _cosine_distances(sides)[:, 0].astype(float)


def widening(sides: Sides) -> np.ndarray:
    """How much more alike the old uses are than the new. A word that gains a sense has more varied uses."""
    return (_floored(sides.old) / _floored(sides.new))[:, 0].astype(float)


def degree(sides: Sides) -> Degree:
    """(cosine distance + (1 - across) + 2 (old - new)) / 2, with a jackknife interval over folds of the units.

    Annotators grade how unrelated an old and a new use are. That is high if the mean moved, but also for a word that
    always had many senses, and for one that gained a sense too rare to move the mean.
    """
    # A side with one unit of evidence has no pair of its own. It is taken to be as varied as the other.
    old, new = (np.where(np.isnan(one), other, one) for one, other in ((sides.old, sides.new), (sides.new, sides.old)))
    sides = Sides(old, new, sides.across)
    terms = _cosine_distances(sides) + (1 - sides.across) + WIDENING_WEIGHT * (sides.old - sides.new)
    values = terms.astype(float) / 2
    value, left_out = values[:, 0], values[:, 1:]
    half = margin(jackknife_error(left_out, np.ones(left_out.shape, bool)), FOLDS - 1)
    half[np.isnan(half)] = np.inf  # one fold holds nearly all of a side
    return Degree(value.clip(0, 1), (value - half).clip(0, 1), (value + half).clip(0, 1))

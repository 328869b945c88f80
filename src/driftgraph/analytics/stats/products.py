"""The mean product of two vectors from *different* units of evidence.

For weighted vectors x[i] with weights w[i], the mean product of two sets of them is

    Σ w[i] w[j] x[i] · x[j] / Σ w[i] w[j],   both over the pairs whose i and j lie in different units.

This U-statistic estimates the product of the two sets' true means. Noise does not bias it, because no unit is
multiplied by itself. Distances and cosines that are corrected for noise all follow from it.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np


@dataclass(frozen=True)
class Pairs:
    """The numerator and the denominator of that mean, as [..., set, other set]."""

    products: np.ndarray
    weights: np.ndarray

    @classmethod
    def between(cls, sums: np.ndarray, weights: np.ndarray, others: np.ndarray, other_weights: np.ndarray) -> Self:
        """Over all pairs, from each set's Σ w x as [..., set, dimension] and its Σ w as [..., set]."""
        return cls(sums @ others.swapaxes(-1, -2), weights[..., :, None] * other_weights[..., None, :])

    @classmethod
    def among(cls, sums: np.ndarray, weights: np.ndarray) -> Self:
        return cls.between(sums, weights, sums, weights)

    @classmethod
    def within_sets(cls, products: np.ndarray, weights: np.ndarray) -> Self:
        """From totals [..., set] over pairs that lie in one set."""
        identity = np.eye(products.shape[-1])
        return cls(products[..., None] * identity, weights[..., None] * identity)

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.products[index], self.weights[index])

    def without(self, same_unit: "Pairs") -> Self:
        return type(self)(self.products - same_unit.products, self.weights - same_unit.weights)

    def only(self, is_pair: np.ndarray) -> Self:
        """For sets that each lie in one unit: `is_pair` [set, other set] is true where the two units differ."""
        return type(self)(self.products * is_pair, self.weights * is_pair)

    def pooled(self, replicates: np.ndarray, other_replicates: np.ndarray) -> Self:
        """[..., replicate]: all the sets as one, each with its weight [replicate, set] in a jackknife or bootstrap."""
        totals = (((replicates @ each) * other_replicates).sum(axis=-1) for each in (self.products, self.weights))
        return type(self)(*totals)

    @property
    def mean(self) -> np.ndarray:
        """NaN where there is no pair."""
        return self.products / np.where(self.weights > 1e-6, self.weights, np.nan)

"""Cutting one word's uses in two by their contexts.

A cut is a plane among the contexts and knows no date, so the same context falls on the same side at any time.
While it is fitted and judged, each use is scored by a plane that its own document had no say in.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from driftgraph.analytics.stats.products import Pairs

_RIDGE = 2.0  # times the mean variance: few uses say little about the small axes
_ROUNDS, _EM_STEPS = 3, 2


@dataclass(frozen=True)
class Plane:
    """The log odds that a context `x` lies inside are `x · direction + offset`."""

    direction: np.ndarray
    offset: float

    def inside(self, x: np.ndarray) -> np.ndarray:
        return expit(x @ self.direction + self.offset)


@dataclass(frozen=True)
class GaussianMixture:
    """Two normal curves with one variance. The log odds of the upper one are `slope * score + intercept`.

    `gap` is the distance between them in standard deviations. One normal curve, cut in half, gives 2.65.
    """

    slope: float
    intercept: float
    gap: float

    def upper(self, scores: np.ndarray) -> np.ndarray:
        return expit(self.slope * scores + self.intercept)


@dataclass(frozen=True)
class Cut:
    """`inside` is each use's chance with its document held out. `likeness` is the cosine of the two sides' means."""

    plane: Plane
    inside: np.ndarray
    gap: float
    likeness: float


def _fit_mixture(scores: np.ndarray, upper: np.ndarray, weight: np.ndarray) -> GaussianMixture:
    """One step of expectation maximization, from each use's chance of belonging to the upper curve."""
    weight = weight / weight.sum()
    share = float(np.clip(weight @ upper, 1e-4, 1 - 1e-4))
    high, low = weight @ (upper * scores) / share, weight @ ((1 - upper) * scores) / (1 - share)
    variance = weight @ (upper * (scores - high) ** 2 + (1 - upper) * (scores - low) ** 2) + 1e-12
    slope = max(high - low, 0) / variance
    return GaussianMixture(slope, logit(share) - slope * (high + low) / 2, (high - low) / np.sqrt(variance))


class Group:
    """Some uses of one word. A use weighs less the more uses its document has."""

    def __init__(self, x: np.ndarray, document: np.ndarray) -> None:
        self.x, self.document = x, np.unique(document, return_inverse=True)[1]
        sizes = np.bincount(self.document)
        self.weight = sizes[self.document] ** -0.5
        self._by_document = np.argsort(self.document, kind="stable"), np.r_[0, sizes.cumsum()]
        self._center = np.average(x, axis=0, weights=self.weight)
        self._centered = x - self._center
        variances, axes = np.linalg.eigh((self._centered.T * self.weight) @ self._centered / self.weight.sum())
        self._precision = (axes / (variances + _RIDGE * variances.mean() + 1e-12)) @ axes.T
        self._leverage = self._centered @ self._precision
        self.along_main_axis = self._centered @ (axes[:, -1] * np.sign(axes[:, -1].sum() + 1e-30))

    def documents(self, chosen: np.ndarray) -> int:
        return int(np.count_nonzero(np.bincount(self.document[chosen])))

    def _document_sums(self, member: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each document, the weighted sum of its members' contexts, and the sum of their weights."""
        (order, bounds), weights = self._by_document, self.weight * member
        return sparse.csr_array((weights[order], order, bounds)) @ self.x, np.bincount(self.document, weights)

    def _means_of_other_documents(self, member: np.ndarray) -> np.ndarray:
        sums, sizes = self._document_sums(member)
        # A side that has no other document is given the mean of all.
        return (sums.sum(axis=0) - sums + 1e-6 * self._center) / (sizes.sum() - sizes + 1e-6)[:, None]

    def held_out_scores(self, inside: np.ndarray) -> np.ndarray:
        """Fisher's discriminant, (x - center)ᵀ Σ⁻¹ (mean inside - mean outside), with the means of other documents."""
        difference = self._means_of_other_documents(inside) - self._means_of_other_documents(1 - inside)
        return np.einsum("ud,ud->u", self._leverage, difference[self.document])

    def likeness(self, inside: np.ndarray) -> float:
        """The cosine of two sides' mean contexts, from pairs of different documents so that noise does not lower it."""
        sums, sizes = map(np.stack, zip(self._document_sums(inside), self._document_sums(~inside), strict=True))
        by_side = sums.reshape(2, -1)
        same_document = Pairs(by_side @ by_side.T, sizes @ sizes.T)
        products = Pairs.among(sums.sum(axis=1), sizes.sum(axis=1)).without(same_document).mean
        squares = products.diagonal()
        return float(products[0, 1] / np.sqrt(squares.prod())) if (squares > 0).all() else 1.0

    def refine(self, guess: np.ndarray) -> Cut:
        """From a guess at which uses lie inside to a cut, in rounds of scoring the uses and sorting them by score."""
        inside = guess.astype(float)
        for _ in range(_ROUNDS):
            taught, scores = inside, self.held_out_scores(inside)
            for _ in range(_EM_STEPS):
                mixture = _fit_mixture(scores, inside, self.weight)
                inside = mixture.upper(scores)
        means = [np.average(self.x, axis=0, weights=self.weight * side + 1e-12) for side in (taught, 1 - taught)]
        direction = mixture.slope * self._precision @ (means[0] - means[1])
        plane = Plane(direction, float(mixture.intercept - self._center @ direction))
        return Cut(plane, inside, mixture.gap, self.likeness(inside > 0.5))

"""The default classifier: ridge regression on one-hot senses, in which each era may depart from the others.

    K(i, j) = x_i · x_j (1 + 0.5 τ) + 0.5 + 0.1 τ,    τ = the likeness of the two uses' eras

The last term gives each era its own sense priors, so labels from another time tell what a sense looks like
without dictating how common it is. The first is Daumé's (2007) feature augmentation.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, softmax

from driftgraph.senses.features import Block

_OWN_FEATURES, _SHARED_PRIOR, _OWN_PRIOR, _RIDGE = 0.5, 0.5, 0.1, 0.3
_SHARPNESS = np.geomspace(1, 20, 30)
_USUAL_SHARPNESS = 5
_PRIOR_STEPS = 5


def products(blocks: list[Block]) -> np.ndarray:
    return np.asarray(sum((block @ block.T for block in blocks), np.zeros((blocks[0].shape[0],) * 2)))


def kernel(features: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    return features * (1 + _OWN_FEATURES * likeness) + _SHARED_PRIOR + _OWN_PRIOR * likeness


def solve(gram: np.ndarray, senses: np.ndarray, count: int, weights: np.ndarray | float = 1) -> np.ndarray:
    """Coefficients [labelled use, sense]. A use's scores are its row of the kernel times these."""
    return np.linalg.solve(gram + np.eye(len(gram)) * _RIDGE / weights, np.eye(count)[senses])


@dataclass
class Tagger:
    """A fitted classifier for one word. `likeness` is [era, era]."""

    blocks: list[Block]
    eras: np.ndarray
    senses: np.ndarray
    likeness: np.ndarray

    def __post_init__(self) -> None:
        self.count = int(self.senses.max()) + 1
        self.gram = kernel(products(self.blocks), self.likeness[np.ix_(self.eras, self.eras)])
        inverse, truth = np.linalg.inv(self.gram + _RIDGE * np.eye(len(self.gram))), np.eye(self.count)[self.senses]
        self.coefficients = inverse @ truth
        # Each label's scores without it, in closed form, turn scores into honest probabilities.
        self.held_out = truth - self.coefficients / np.diag(inverse)[:, None]
        fits = [(log_softmax(sharpness * self.held_out, axis=1) * truth).sum() for sharpness in _SHARPNESS]
        self.sharpness = _SHARPNESS[np.argmax(fits - 2 * np.log(_SHARPNESS / _USUAL_SHARPNESS) ** 2)]

    @property
    def accuracy(self) -> float:
        """The share of labels that are got right when left out."""
        return float(np.mean(self.held_out.argmax(axis=1) == self.senses))

    def resampled(self, rng: np.random.Generator) -> np.ndarray:
        """Coefficients as other labels might have given them (the Bayesian bootstrap)."""
        return solve(self.gram, self.senses, self.count, rng.exponential(size=len(self.senses)))

    def probabilities(self, blocks: list[Block], era: int, coefficients: np.ndarray) -> np.ndarray:
        """[use, sense] for the uses of one era, with priors moved toward the era's own (Saerens et al. 2002)."""
        likeness = self.likeness[era, self.eras, None]
        weighted = ((1 + _OWN_FEATURES * likeness) * coefficients).astype(np.float32)
        scores = sum(block @ (own.T @ weighted) for block, own in zip(blocks, self.blocks, strict=True))
        found = softmax(self.sharpness * (scores + (kernel(0 * likeness, likeness) * coefficients).sum(axis=0)), axis=1)
        weights = 1 + _OWN_FEATURES * likeness[:, 0]
        assumed, adjusted = np.bincount(self.senses, weights) / weights.sum(), found
        for _ in range(_PRIOR_STEPS):
            adjusted = found * (adjusted.sum(axis=0) + 10 * assumed) / assumed
            adjusted /= adjusted.sum(axis=1, keepdims=True)
        return adjusted

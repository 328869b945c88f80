"""The default classifier: ridge regression on one-hot senses, in which each era may depart from the others.

    K(i, j) = x_i · x_j (1 + 0.5 τ) + 0.5 + 0.1 τ,    τ = the likeness of the two uses' eras

The last term gives each era its own sense priors, so labels from another time tell what a sense looks like
without dictating how common it is. The first is Daumé's (2007) feature augmentation.
"""

from dataclasses import dataclass

import numpy as np

from driftgraph.senses.features import Block

_OWN_FEATURES, _SHARED_PRIOR, _OWN_PRIOR, _RIDGE = 0.5, 0.5, 0.1, 0.3


@dataclass
class Tagger:
    """A fitted classifier for one word. `likeness` is [era, era]."""

    blocks: list[Block]
    eras: np.ndarray
    senses: np.ndarray
    likeness: np.ndarray

    def __post_init__(self) -> None:
        self.count = int(self.senses.max()) + 1
        likeness = self.likeness[np.ix_(self.eras, self.eras)]
        products = np.asarray(sum((block @ block.T for block in self.blocks), np.zeros(likeness.shape)))
        gram = products * (1 + _OWN_FEATURES * likeness) + _SHARED_PRIOR + _OWN_PRIOR * likeness
        inverse, truth = np.linalg.inv(gram + _RIDGE * np.eye(len(gram))), np.eye(self.count)[self.senses]
        self.coefficients = inverse @ truth
        # Each label's scores without it, in closed form.
        self.held_out = truth - self.coefficients / np.diag(inverse)[:, None]

    def scores(self, blocks: list[Block], era: int) -> np.ndarray:
        """[use, sense] for the uses of one era."""
        likeness = self.likeness[era, self.eras, None]
        weighted = ((1 + _OWN_FEATURES * likeness) * self.coefficients).astype(np.float32)
        of_features = sum(block @ (own.T @ weighted) for block, own in zip(blocks, self.blocks, strict=True))
        return of_features + ((_SHARED_PRIOR + _OWN_PRIOR * likeness) * self.coefficients).sum(axis=0)

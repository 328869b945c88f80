"""A short dense vector for each use, for finding senses without labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.senses.features import Lexicon
from driftgraph.senses.uses import UseWindows

_ADJACENT = np.float32(0.4)  # the weight of the two next words, beside the topic
_ERA_AXES, _ERA_PENALTY = 3, 25


def _plain(lexicon: Lexicon, uses: UseWindows) -> np.ndarray:
    return np.hstack([lexicon.topic(uses), _ADJACENT * lexicon.adjacent(uses, 1)])


@dataclass(frozen=True)
class UseEmbedder:
    """The contexts of all words drift along `era_axes`, with style and subject. That tells the date and not the
    sense, so of each axis only 1 / sqrt(1 + 25 × variance between periods / variance within them) is `kept`.
    `center` is the mean context of any word.
    """

    lexicon: Lexicon
    center: np.ndarray
    era_axes: np.ndarray
    kept: np.ndarray

    @classmethod
    def of(cls, lexicon: Lexicon, by_period: Sequence[UseWindows]) -> Self:
        """From uses of any words, drawn at random from each period."""
        samples = [_plain(lexicon, uses) for uses in by_period]
        means = np.array([sample.mean(axis=0) for sample in samples])
        axes = np.linalg.svd(means - means.mean(axis=0), full_matrices=False)[2][:_ERA_AXES]
        between, within = (means @ axes.T).var(axis=0), np.mean([(each @ axes.T).var(axis=0) for each in samples], 0)
        return cls(lexicon, means.mean(axis=0), axes, (1 + _ERA_PENALTY * between / within.clip(1e-9)) ** -0.5)

    def __call__(self, uses: UseWindows) -> np.ndarray:
        x = _plain(self.lexicon, uses) - self.center
        return x - (x @ self.era_axes.T * (1 - self.kept)) @ self.era_axes

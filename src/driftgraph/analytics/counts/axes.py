"""Where the contexts of some uses lie between two lists of words (after Garg et al. 2018 and Kozlowski et al. 2019).

The axis is drawn once, in the space of all periods, so it is the same ruler for each. A use lies at the weighted mean
of its context words (Khodak et al. 2018). A mean of such values, unlike a cosine, does not depend on the sample's size.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.embeddings.space import Space

_COMMON = 1e-3  # a context word with this share of all tokens counts half (Arora et al. 2017)


@dataclass(frozen=True)
class WordDirections:
    """The words of a space, without what all have in common, and how much each says about a context."""

    words: np.ndarray
    directions: np.ndarray
    informative: np.ndarray
    usage: np.ndarray  # each word's share of all context, so weighted

    @classmethod
    def of(cls, space: Space) -> Self:
        share = space.counts / space.counts.sum()
        informative = _COMMON / (_COMMON + share)
        usage = (share * informative / (share @ informative)).astype(np.float32)
        directions = unit_rows(space.vectors)
        directions -= usage @ directions
        return cls(space.words, unit_rows(directions), informative, usage)

    def mean_context(self, rows: np.ndarray) -> np.ndarray:
        """The weighted mean direction of some context words, given by their rows or -1. Zero if there are none."""
        rows, counts = np.unique(rows[rows >= 0], return_counts=True)
        weights = counts * self.informative[rows]
        return weights @ self.directions[rows] / max(weights.sum(), 1e-12)


@dataclass(frozen=True)
class Ruler:
    """By word id, with a last entry for the edge of a sentence. A word without a vector has no weight."""

    leaning: np.ndarray
    weight: np.ndarray

    @classmethod
    def between(cls, space: WordDirections, toward: np.ndarray, away: np.ndarray, vocabulary_size: int) -> Self:
        """`toward` and `away` are rows of `space`. Over all text, the leanings have mean 0 and standard deviation 1."""
        poles = [unit_rows(space.directions[rows].mean(axis=0)) if len(rows) else 0 for rows in (toward, away)]
        along = space.directions @ (poles[0] - poles[1])
        along -= space.usage @ along
        leaning, weight = np.zeros((2, vocabulary_size + 1), np.float32)
        leaning[space.words] = along / np.sqrt(space.usage @ along**2).clip(1e-9)
        weight[space.words] = space.informative
        return cls(leaning, weight)

    def read(self, around: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For uses with the word ids `around` them, left to right: Σ weight * leaning, and Σ weight."""
        nearness = np.arange(1, around.shape[1] // 2 + 1, dtype=np.float32) ** -0.5
        nearness = np.r_[nearness[::-1], nearness]
        return (self.weight * self.leaning)[around] @ nearness, self.weight[around] @ nearness

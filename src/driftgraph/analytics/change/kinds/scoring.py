"""From how surely a word's contexts moved to how likely that is a change of sense.

Every word moves with the subjects of its time, but keeps most of its contexts: an old and a new use still have much
in common. A new sense keeps none of it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.analytics.change.estimation.estimates import Estimates
from driftgraph.analytics.change.kinds.constants import (
    LEAK,
    LEAST_DISTANCE,
    SENSE_DISTANCE,
    SHARED_PRODUCT,
    TIMES_THE_NOISE,
    TOPICAL_DISTANCE,
    UNRELATED,
)
from driftgraph.analytics.change.kinds.degree import cosine_distance, widening


def _noise(estimates: Estimates) -> np.ndarray:
    """The standard deviation of the cosine distance if nothing changed."""
    sides = estimates.sides
    return estimates.change.noise / (sides.old[:, 0].clip(0) + sides.new[:, 0].clip(0) + 2 * SHARED_PRODUCT)


def net_cosine_distance(cleaned: Estimates, raw: Estimates) -> np.ndarray:
    """The cosine distance that is left without lookalikes, less its noise and what they may have left behind."""
    left = cosine_distance(cleaned.sides)
    return np.nan_to_num(left - _noise(cleaned) - LEAK * (cosine_distance(raw.sides) - left).clip(0))


@dataclass(frozen=True)
class Scale:
    """What a corpus's words say of any one's cosine distance."""

    topical: float  # how far a change of subject may move a word's contexts
    ordered: bool = True  # whether one side comes after the other, as periods do and groups do not

    @classmethod
    def of(cls, estimates: Estimates, ordered: bool = True) -> Self:
        # The best of several breaks shows some distance by chance.
        distances, clusters = cosine_distance(estimates.sides) - 3 * _noise(estimates), estimates.change.clusters
        known = estimates.tested & np.isfinite(distances)
        usual = np.median(distances[known & (clusters >= np.quantile(clusters[known], 0.75))]) if known.any() else 0
        return cls(max(TOPICAL_DISTANCE * float(np.sqrt(max(usual, 0))), LEAST_DISTANCE), ordered)

    def _widening(self, estimates: Estimates) -> np.ndarray:
        return np.nan_to_num(widening(estimates.sides), nan=1) ** self.ordered

    def departure(self, net_distance: np.ndarray, estimates: Estimates) -> np.ndarray:
        """The mean of the distance and of the share of its old contexts that a word lost, 1 - across / old.

        A word that only came to be used in one setting moves, but loses nothing.
        """
        cosine = np.nan_to_num(1 - cosine_distance(estimates.sides), nan=1)
        return net_distance + cosine * (1 - self._widening(estimates) ** -0.5) / 2

    def is_sense(self, net_distance: np.ndarray, estimates: Estimates, lexical: np.ndarray) -> np.ndarray:
        distance = np.maximum(net_distance, self.departure(net_distance, estimates))
        return distance * lexical >= min(self.topical, SENSE_DISTANCE)

    def score(
        self, shift: np.ndarray, net_distance: np.ndarray, estimates: Estimates, lexical: np.ndarray
    ) -> np.ndarray:
        """10 sqrt(shift * widening) * d² / (d² + topical² + (3 noise)²) * 0.05 / (across + 0.05)

        `shift` is the score of the contexts, which says how surely they moved, and d is departure * lexical.
        """
        departure = self.departure(net_distance, estimates).clip(0) * lexical
        usual = np.hypot(self.topical, TIMES_THE_NOISE * np.nan_to_num(_noise(estimates)))
        beyond_topics = (departure**2 + (usual / 10) ** 2) / (departure**2 + usual**2)  # never 0, which makes ties
        unrelated = UNRELATED / (np.nan_to_num(estimates.sides.across[:, 0]).clip(0) + UNRELATED)
        surely = np.sign(shift) * np.sqrt(np.abs(shift) * self._widening(estimates).clip(0.5, 2))
        return 10 * surely * beyond_topics * unrelated

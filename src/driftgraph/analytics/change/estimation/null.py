"""p- and q-values from a null that words with similar amounts of evidence share."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.analytics.change.estimation.changepoint import Change
from driftgraph.analytics.change.estimation.constants import WORDS_A_NULL
from driftgraph.analytics.stats.permutation import survival
from driftgraph.analytics.stats.significance import q_values


@dataclass
class Null:
    """Pools of draws for words with up to `most_clusters` clusters, and the p- and q-values of a study's words.

    Pool `g` has the sorted `draws[bounds[g]:bounds[g + 1]]`.
    """

    most_clusters: np.ndarray
    bounds: np.ndarray
    draws: np.ndarray
    study_p: np.ndarray
    study_q: np.ndarray

    @classmethod
    def of(cls, changes: Change) -> Self:
        changes = changes[changes.testable]
        ordered = np.sort(changes.clusters)
        full = ordered[WORDS_A_NULL - 1 : len(ordered) - WORDS_A_NULL : WORDS_A_NULL]
        most = np.unique(np.r_[full, ordered[-1:]])
        pool = np.searchsorted(most, changes.clusters)
        draws = [np.sort(changes.null[pool == each].ravel()) for each in range(len(most))]
        bounds = np.cumsum([0, *map(len, draws)])
        null = cls(most, bounds, np.concatenate([np.empty(0, np.float32), *draws]), np.empty(0), np.empty(0))
        null.study_p = np.sort(null.p_values(changes))
        null.study_q = q_values(null.study_p)
        return null

    def p_values(self, changes: Change) -> np.ndarray:
        """NaN where there is no test."""
        p, pool = np.full(len(changes), np.nan), np.searchsorted(self.most_clusters[:-1], changes.clusters)
        for each in range(len(self.most_clusters)):
            rows = changes.testable & (pool == each)
            p[rows] = survival(changes.peak[rows], self.draws[self.bounds[each] : self.bounds[each + 1]])
        return p

    def q_values(self, p: np.ndarray) -> np.ndarray:
        """The q that each p has, or would have, among the study's words."""
        rank = np.searchsorted(self.study_p, p, side="right")
        return np.minimum(p * len(self.study_p) / rank.clip(1), np.append(self.study_q, 1)[rank])

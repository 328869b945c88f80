"""Each use of a word as a vector: the weighted mean of the words around it.

The vectors of the context words come from one space trained on all periods, so no alignment is needed
(à la carte embedding: Khodak et al. 2018).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.analytics.change.estimation.constants import COMMON_CONTEXT, CONTEXT_DIMENSIONS, REACH
from driftgraph.analytics.change.estimation.vector_rows import WIDTH, full_rows
from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.embeddings.space import Space
from driftgraph.simd import LANES, add, fma, kernel, load, padded_rows, prefetch, splat, store, total

NEARNESS = (np.arange(1, REACH + 1) ** -0.5).astype(np.float32)


def evened(vectors: np.ndarray, weights: np.ndarray, dimensions: int) -> np.ndarray:
    """Directions in the leading principal axes, half whitened so that no few axes decide everything."""
    weights = weights / weights.sum()
    centered = vectors - weights @ vectors
    variances, axes = np.linalg.eigh((centered.T * weights) @ centered)
    variances, axes = variances[::-1][:dimensions], axes[:, ::-1][:, :dimensions]
    axes = axes * np.sign(axes[0] + 1e-30)
    return unit_rows(centered @ (axes / (variances.clip(0) + 1e-3 * variances[0] + 1e-12) ** 0.25))


@dataclass
class ContextSpace:
    """Row `row_of[word]` of `vectors` is what a word adds to a context. Row 0 is zero, for words too rare."""

    row_of: np.ndarray
    vectors: np.ndarray

    def __post_init__(self) -> None:
        self.vectors = full_rows(self.vectors)

    @classmethod
    def from_pooled(cls, pooled: Space, vocabulary_size: int) -> Self:
        share = pooled.counts / pooled.counts.sum()
        vectors = unit_rows(pooled.vectors.astype(float))
        vectors = unit_rows(vectors - share @ vectors)
        # Frequent words say little about a topic (Arora et al. 2017).
        informative = COMMON_CONTEXT / (COMMON_CONTEXT + share)
        size = min(vectors.shape[1], CONTEXT_DIMENSIONS)
        rows = padded_rows(len(share) + 1, WIDTH)
        rows[1:, :size] = evened(vectors, share * informative, size) * informative[:, None]
        # The extra entry is for the edge of a sentence, whose id is -1.
        return cls(np.append(pooled.rows_of(np.arange(vocabulary_size)) + 1, 0).astype(np.int32), rows)

    def rows_around(self, tokens: np.ndarray, places: np.ndarray) -> np.ndarray:
        """For each place, the rows of the REACH words to its left and then to its right, nearest first."""
        rows = np.empty((len(places), 2 * REACH), np.int32)
        _gather(tokens, places, self.row_of, rows)
        return rows

    def sum_uses(self, rows: np.ndarray, groups: np.ndarray, count: int, scale: np.ndarray | None = None) -> np.ndarray:
        """The sum of the uses' vectors in each of `count` groups.

        A use's vector has length 1, or its entry in `scale`, which is overwritten with the factor that made it so.
        """
        sums = padded_rows(count + 1, WIDTH)
        _embed(rows, groups, np.ones(len(rows)) if scale is None else scale, self.vectors, NEARNESS, sums)
        return sums[:count]


@kernel
def _gather(tokens: np.ndarray, places: np.ndarray, row_of: np.ndarray, rows: np.ndarray) -> None:
    for use in range(len(places)):
        ahead = places[min(use + 12, len(places) - 1)]
        prefetch(tokens, ahead - REACH)
        prefetch(tokens, ahead + REACH)
        for side in range(2):
            at, word = places[use], 0
            for slot in range(side * REACH, (side + 1) * REACH):
                if word < 0:
                    rows[use, slot] = 0
                else:
                    # The corpus closes with -1, which is also what index -1 finds before its start.
                    at += 2 * side - 1
                    word = tokens[at]
                    rows[use, slot] = row_of[word]


@kernel
def _embed(
    rows: np.ndarray,
    groups: np.ndarray,
    weights: np.ndarray,
    vectors: np.ndarray,
    nearness: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add each use's vector to its group's row of `sums`, whose last row is working memory."""
    work = (len(sums) - 1) * WIDTH
    for use in range(len(rows)):
        ahead, own = rows[min(use + 2, len(rows) - 1)], rows[use]
        for slot in range(2 * REACH):
            for at in range(0, WIDTH, LANES):
                prefetch(vectors, ahead[slot] * WIDTH + at)
        squares = splat(0.0)
        for at in range(0, WIDTH, LANES):
            left = right = splat(0.0)
            for slot in range(REACH):
                weight = splat(nearness[slot])
                left = fma(weight, load(vectors, own[slot] * WIDTH + at), left)
                right = fma(weight, load(vectors, own[REACH + slot] * WIDTH + at), right)
            value = add(left, right)
            store(sums, work + at, value)
            squares = fma(value, value, squares)
        weights[use] /= np.sqrt(total(squares) + 1e-12)
        scale, target = splat(weights[use]), groups[use] * WIDTH
        for at in range(0, WIDTH, LANES):
            store(sums, target + at, fma(scale, load(sums, work + at), load(sums, target + at)))

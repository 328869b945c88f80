"""How much of a change is only the loss of one neighboring word.

When "raw materials" falls out of use, the contexts of "raw" shift, though it has gained no use. A use's vector is a
sum over its context words, so D = Σ a[c] v[c] over context words c, and c's share of D is a[c] v[c] · D / |D|².
"""

import numpy as np

from driftgraph.analytics.change.estimation.cells import Cells, SegmentSums
from driftgraph.analytics.change.estimation.changepoint import Direction
from driftgraph.analytics.change.estimation.constants import PARTNER_REACH, REACH
from driftgraph.analytics.change.estimation.contexts import NEARNESS, ContextSpace
from driftgraph.analytics.change.estimation.vector_rows import dot
from driftgraph.simd import kernel


@kernel
def _largest_losses(
    bounds: np.ndarray,
    wanted: np.ndarray,
    around: np.ndarray,
    pull: np.ndarray,
    nearness: np.ndarray,
    vectors: np.ndarray,
    total: np.ndarray,
    amounts: np.ndarray,
    out: np.ndarray,
) -> None:
    """The largest a[c] v[c] · D of each word where a[c] is negative. `amounts` holds a, and is zero between words."""
    for word in range(len(out)):
        if not wanted[word]:
            continue
        for use in range(bounds[word], bounds[word + 1]):
            for slot in range(PARTNER_REACH):
                amounts[around[use, slot]] += pull[use] * nearness[slot]
                amounts[around[use, REACH + slot]] += pull[use] * nearness[slot]
        for use in range(bounds[word], bounds[word + 1]):
            for slot in range(2 * PARTNER_REACH):
                row = around[use, slot // 2 + slot % 2 * REACH]
                if amounts[row] < 0:
                    out[word] = max(out[word], amounts[row] * dot(vectors, row, total, word))
                amounts[row] = 0


def lost_partner(
    segments: SegmentSums, cells: Cells, direction: Direction, space: ContextSpace, wanted: np.ndarray
) -> np.ndarray:
    """For the `wanted` words, the largest share of D that one context word has by becoming rarer."""
    row, uses = cells.of_segment_sum, segments.of_uses
    pull = (direction.factor[row] * cells.weight[row] * cells.share / segments.uses)[uses.segment_row] * uses.scale
    bounds = np.searchsorted(segments.word[uses.segment_row], np.arange(cells.words + 1))
    losses, amounts = np.zeros(cells.words), np.zeros(len(space.vectors), np.float32)
    _largest_losses(bounds, wanted, uses.around, pull, NEARNESS, space.vectors, direction.total, amounts, losses)
    return losses / direction.length**2

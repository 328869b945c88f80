"""Uses of a word in a set phrase: with one collocate, always in the same place."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.filtering.use_batch import UseBatch
from driftgraph.analytics.stats.grouped import total_in

OFFSETS = (-1, 1, -2, 2)
INFORMATIVE = 1e-3  # a word with a smaller share of all tokens is taken to carry content
_LIFT = 100  # a commoner word must stand by this one so many times as often as by chance
_BY_CHANCE = 2  # uses with one collocate


@dataclass(frozen=True)
class Collocations:
    """For each use, the near collocate that most other uses have too, where it stands, and the share that have it."""

    collocate: np.ndarray
    offset: np.ndarray
    share: np.ndarray


def collocations(
    uses: UseBatch, among: np.ndarray, sides: list[np.ndarray], frequency: np.ndarray, compounds: np.ndarray
) -> Collocations:
    """Count only the uses `among`. A collocate's share is its highest in any of `sides`, which are masks too.

    `frequency` is each word id's share of all tokens. `compounds` [use, left or right] is true where the use and its
    neighbor are elsewhere written as one word.
    """
    neighbors = np.column_stack([uses.neighbor(offset) for offset in OFFSETS])
    groups, share = [uses.with_neighbor(offset) for offset in OFFSETS], np.zeros(neighbors.shape)
    for side in sides:
        counts = np.column_stack([total_in(group, among & side) for group in groups])
        share = np.maximum(share, (counts - _BY_CHANCE) / total_in(uses.owner, among & side).clip(1)[:, None])
    expected = frequency[neighbors]
    telling = (neighbors >= 0) & ((expected < INFORMATIVE) | (share >= _LIFT * expected))
    telling[:, :2] |= compounds
    share *= telling & among[:, None]
    every, best = np.arange(len(share)), share.argmax(axis=1)
    return Collocations(neighbors[every, best], np.array(OFFSETS)[best], share[every, best])

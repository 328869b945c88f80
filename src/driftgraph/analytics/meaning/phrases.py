"""Uses of a word in a set phrase: with one collocate, always in the same place."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.meaning.uses import Uses, group_of, total_in

OFFSETS = (-1, 1, -2, 2)
INFORMATIVE = 1e-3  # a word with a smaller share of all tokens is taken to carry content
_LIFT = 100  # a commoner word must stand by this one so many times as often as by chance
_LEAST_USES = 3


@dataclass(frozen=True)
class Collocations:
    """For each use, the near collocate that most other uses share, where it stands, and how many share it."""

    collocate: np.ndarray
    offset: np.ndarray
    uses: np.ndarray


def collocations(uses: Uses, among: np.ndarray, frequency: np.ndarray, compounds: np.ndarray) -> Collocations:
    """Count only the uses `among`. `frequency` is each word id's share of all tokens.

    `compounds` [use, side] is true where the use and its neighbor are elsewhere written as one word.
    """
    neighbors = np.column_stack([uses.neighbor(offset) for offset in OFFSETS])
    shared = np.column_stack([total_in(group_of(uses.owner, words), among) for words in neighbors.T])
    share, chance = shared / total_in(uses.owner, among).clip(1)[:, None], frequency[neighbors]
    telling = (neighbors >= 0) & ((chance < INFORMATIVE) | (share >= _LIFT * chance))
    telling[:, :2] |= compounds
    shared = np.where(telling & among[:, None] & (shared >= _LEAST_USES), shared, 1)
    every, best = np.arange(len(shared)), shared.argmax(axis=1)
    return Collocations(neighbors[every, best], np.array(OFFSETS)[best], shared[every, best])

"""Exact nearest neighbors by cosine."""

import numpy as np

from driftgraph.parallel import slices, thread_map
from driftgraph.simd import kernel


@kernel
def _keep_best(cosines: np.ndarray, first_row: int, first_column: int, found: np.ndarray, best: np.ndarray) -> None:
    """Merge a tile of cosines into each row's sorted list. A tie goes to the earlier word."""
    last = best.shape[1] - 1
    for row in range(len(cosines)):
        own = first_row + row
        worst = best[own, last]
        for column in range(cosines.shape[1]):
            cosine = cosines[row, column]
            if cosine > worst and first_column + column != own:
                slot = last
                while slot > 0 and best[own, slot - 1] < cosine:
                    best[own, slot], found[own, slot] = best[own, slot - 1], found[own, slot - 1]
                    slot -= 1
                best[own, slot], found[own, slot] = cosine, first_column + column
                worst = best[own, last]


def nearest(directions: np.ndarray, count: int, barred: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """For each unit row, the `count` nearest other rows that are not `barred`, and their cosines, nearest first."""
    directions = np.ascontiguousarray(directions, np.float32)
    barred = np.zeros(len(directions), bool) if barred is None else barred
    count = max(min(count, int((~barred).sum()) - 1), 0)
    found, best = np.zeros((len(directions), count), np.int32), np.full((len(directions), count), -np.inf, np.float32)

    def search(rows: slice) -> None:
        for columns in slices(len(directions), 1024):  # tiles that stay in the cache
            cosines = directions[rows] @ directions[columns].T
            cosines[:, barred[columns]] = -np.inf
            _keep_best(cosines, rows.start, columns.start, found, best)

    list(thread_map(search, slices(len(directions) if count else 0, 256)))
    return found, best

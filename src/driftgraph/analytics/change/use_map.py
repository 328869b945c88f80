"""Laying out a word's uses in a plane, so that uses in like contexts lie together.

One use's context is mostly noise. So each is first averaged with its nearest, which draws the uses of one sense
together, and then the two leading principal axes are kept. Neither step sees a date or a sense: where colors part on
the map, the contexts differ.
"""

import numpy as np

from driftgraph.analytics.stats.geometry import unit_rows

_MOST_NEIGHBORS = 15
_USES_A_NEIGHBOR = 12
_OWN_WEIGHT = 0.3


def smoothed(vectors: np.ndarray) -> np.ndarray:
    """Each direction, moved most of the way to the mean of its nearest by cosine."""
    directions = unit_rows(vectors - vectors.mean(axis=0))
    neighbors = min(_MOST_NEIGHBORS, 1 + len(vectors) // _USES_A_NEIGHBOR)
    nearest = np.argsort(-(directions @ directions.T), axis=1, kind="stable")[:, :neighbors]
    return _OWN_WEIGHT * directions + (1 - _OWN_WEIGHT) * unit_rows(directions[nearest].mean(axis=1))


def laid_out(vectors: np.ndarray) -> np.ndarray:
    """[use, 2] for the uses' context vectors."""
    centered = smoothed(vectors)
    centered -= centered.mean(axis=0)
    axes = np.linalg.eigh(centered.T @ centered).eigenvectors[:, :-3:-1]
    points = centered @ axes
    # An axis has no sign of its own. The first uses go to the left and below, which does not move any use from another.
    return points * np.where(np.linspace(-1, 1, len(points)) @ points < 0, -1, 1)

"""Numbering groups of rows, and summing within them."""

import numpy as np


def run_starts(*keys: np.ndarray) -> np.ndarray:
    """True at each row where a run of equal keys begins."""
    starts = np.zeros(len(keys[0]), bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def tally(row: np.ndarray, column: np.ndarray, values: np.ndarray | None, shape: tuple[int, int]) -> np.ndarray:
    """The sums of `values`, or the counts, as [row, column]."""
    return np.bincount(row * shape[1] + column, values, shape[0] * shape[1]).reshape(shape)


def group_of(*keys: np.ndarray) -> np.ndarray:
    """A number from 0 for each distinct combination of the keys, which are whole numbers from -1."""
    joined = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        joined = joined * (int(key.max(initial=0)) + 2) + key + 1
    return np.unique(joined, return_inverse=True)[1]


def total_in(group: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
    """For each item, the sum of the values in its group, or else the group's size."""
    return np.bincount(group, values)[group]

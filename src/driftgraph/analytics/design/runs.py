"""Counting places by any label of the texts, without looking at each place."""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Runs:
    """The corpus as stretches with one label each. Run `r` has the places from `edges[r]` to before `edges[r + 1]`."""

    edges: np.ndarray
    label: np.ndarray  # [run]: -1 for text that is left out
    labels: int

    @classmethod
    def of(cls, firsts: np.ndarray, end: int, label: np.ndarray, labels: int) -> Self:
        """From the first place and the label of each segment."""
        opens = np.flatnonzero(np.diff(label, prepend=-2))
        return cls(np.append(firsts[opens], end).astype(np.uint32), label[opens], labels)

    def count(self, places: np.ndarray) -> np.ndarray:
        """How many of the sorted places have each label."""
        in_runs = np.diff(np.searchsorted(places, self.edges))
        return np.bincount(self.label + 1, in_runs, self.labels + 1)[1:].astype(np.int64)

    def equals(self, other: "Runs") -> bool:
        same_edges = self.labels == other.labels and np.array_equal(self.edges, other.edges)
        return same_edges and np.array_equal(self.label, other.label)

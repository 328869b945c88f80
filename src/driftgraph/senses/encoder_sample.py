"""An encoder's vectors for a sample of a word's uses. They judge the cuts into senses, which all uses then follow."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.senses.graded import grade

_LEAST_UNITS = 5
# Any cut by context parts the encoder's vectors a little, so it takes more than a change over time does.
_TIMES_A_SENSE = 2.5


@dataclass(frozen=True)
class EncoderSample:
    """The encoder's `directions` for the uses `at`, which are sorted. `sense_excess` is `Ordinary.sense`."""

    at: np.ndarray
    directions: np.ndarray
    sense_excess: float

    @classmethod
    def of(cls, at: np.ndarray, directions: np.ndarray, sense_excess: float) -> Self:
        """In coordinates of their own span: the same cosines in fewer numbers, which tell nothing of the text."""
        order = np.argsort(at)
        coordinates = np.transpose(np.linalg.qr(directions[order].T, "r"))
        return cls(at[order], coordinates.astype(np.float32), sense_excess)

    def among(self, chosen: np.ndarray) -> Self:
        """For those of its uses that are among the sorted `chosen`, with `at` as positions there."""
        kept = np.isin(self.at, chosen)
        return type(self)(np.searchsorted(chosen, self.at[kept]), self.directions[kept], self.sense_excess)

    def halves(self) -> np.ndarray | None:
        """Its uses in two groups, by two means from the main axis."""
        if len(self.at) < 2 * _LEAST_UNITS:
            return None
        x = self.directions - self.directions.mean(axis=0)
        side = np.linalg.eigh(x @ x.T)[1][:, -1] > 0
        for _ in range(5):
            if side.all() or not side.any():
                return None
            one, other = x[side].mean(axis=0), x[~side].mean(axis=0)
            side = (x - (one + other) / 2) @ (one - other) > 0
        return side

    def parting(self, inside: np.ndarray, unit: np.ndarray) -> float | None:
        """How far apart it finds a cut's sides, where 1 is enough for two senses. None if it read too few of one."""
        inside, unit = inside[self.at], unit[self.at]
        if min(len(np.unique(unit[side])) for side in (inside, ~inside)) < _LEAST_UNITS:
            return None
        return grade(self.directions, inside, unit, 0).excess / (_TIMES_A_SENSE * self.sense_excess)

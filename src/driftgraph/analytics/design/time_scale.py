"""How far apart periods are: so many periods where those have one length, and so many years where they do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.ingest.periods import Period, are_even

_UNITS = {"month": 1 / 12, "year": 1, "decade": 10, "century": 100}  # in years
_LEAST_UNITS = 3  # in all of a study's time


@dataclass(frozen=True)
class TimeScale:
    steps: np.ndarray  # [period]
    years: np.ndarray | None = None  # [period]: the mean date of its text, if the steps are uneven

    @classmethod
    def of(cls, periods: Sequence[Period]) -> Self:
        steps = np.array([period.step for period in periods], np.int32)
        return cls(steps, None if are_even(periods) else np.array([period.mean_date for period in periods]))

    @property
    def unit(self) -> str:
        """What a slope is given for."""
        if self.years is None:
            return "period"
        span = np.ptp(self.years)
        return next((name for name in reversed(_UNITS) if span >= _LEAST_UNITS * _UNITS[name]), "month")

    def lag(self, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
        return self.steps[later] - self.steps[earlier]

    def apart(self, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
        """In the scale's `unit`."""
        if self.years is None:
            return self.lag(earlier, later)
        return (self.years[later] - self.years[earlier]) / _UNITS[self.unit]

    def alike(self, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
        """One number for all pairs of periods that are about equally far apart: to a factor of √2, if uneven."""
        apart = self.apart(earlier, later)
        return apart if self.years is None else np.rint(2 * np.log2(apart)).astype(np.int32)

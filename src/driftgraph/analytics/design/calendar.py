"""Time, in periods and in the finer bins (years or months) that the texts' dates allow."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.analytics.design.units import Units

_MOST_BINS = 130
_WIDTHS = (1 / 12, 1 / 4, 1, 2, 5, 10, 20, 50, 100, 500)  # in years


@dataclass
class Calendar:
    """Bins nest in periods, and only those with text exist."""

    steps: np.ndarray  # [period]: the number of periods since the first, empty ones included
    bin_of_segment: np.ndarray
    starts: np.ndarray  # [bin], in years
    period: np.ndarray  # [bin]
    text: np.ndarray  # [bin]: its share of all text

    @classmethod
    def of_dates(cls, units: Units, dates: np.ndarray, period_starts: np.ndarray, steps: np.ndarray) -> Self:
        """`dates` has the year, with its fraction, of each segment."""
        used = units.period_of_segment >= 0
        period, dates = units.period_of_segment[used], dates[used]
        whole_years = np.ptp(dates % 1) < 0.01
        widths = [width for width in _WIDTHS if width >= 1 or not whole_years]
        width = next((width for width in widths if np.ptp(dates) <= _MOST_BINS * width), widths[-1])
        months = np.rint(12 * np.maximum(np.floor(dates / width) * width, period_starts[period]))
        of_segment = np.zeros(len(used), np.int64)
        starts, first, of_segment[used] = np.unique(months, return_index=True, return_inverse=True)
        text = np.bincount(of_segment[used], units.sizes[used])
        return cls(steps, of_segment, starts / 12, period[first], text / text.sum())

    @property
    def is_finer(self) -> bool:
        return len(self.starts) > len(self.steps)

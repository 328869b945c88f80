"""Time, in the bins (years or months) that the texts' dates allow, and how those lie in a partition and a study."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from driftgraph.analytics.design.runs import Runs
from driftgraph.analytics.design.units import Units

_MOST_BINS = 130
_WIDTHS = (1 / 12, 1 / 4, 1, 2, 5, 10, 20, 50, 100, 500)  # in years


def _floor(dates: np.ndarray, width: float) -> np.ndarray:
    return np.rint(12 * np.floor(dates / width) * width) / 12


def _finest_width(dates: np.ndarray) -> float:
    return 1 if np.ptp(dates % 1) < 0.01 else 1 / 12


def year_or_month(dates: np.ndarray) -> np.ndarray:
    """The start of each date's month, or of its year if the dates say no more."""
    return _floor(dates, _finest_width(dates))


def bin_starts(dates: np.ndarray) -> np.ndarray:
    """The start of each date's bin. Dates are years with their fractions."""
    widths = [width for width in _WIDTHS if width >= _finest_width(dates)]
    return _floor(dates, next((width for width in widths if np.ptp(dates) <= _MOST_BINS * width), widths[-1]))


@dataclass(frozen=True)
class StudyPeriods:
    """The periods by which results are shown. They need not be the parts that are compared."""

    starts: np.ndarray  # [period], in years
    of_text: np.ndarray  # [document or segment]


@dataclass
class Calendar:
    """Bins nest in the partition's parts, and only those with text exist."""

    steps: np.ndarray  # [part]: its place in time, on any even scale
    bin_of_segment: np.ndarray  # -1 for one that is left out
    date_of_segment: np.ndarray  # its year or month
    starts: np.ndarray  # [bin], in years
    dates: np.ndarray  # [bin]: the same, or the start of a period where no text lies between the two
    opens_period: np.ndarray  # [bin]: whether it is the first in a period of the study
    period: np.ndarray  # [bin]: its part
    text: np.ndarray  # [bin]: its share of all text
    is_searched: bool  # the parts are slices, so a change may start in any bin, and not only with a part
    study_periods: int
    study_period_of_segment: np.ndarray
    firsts: np.ndarray  # [segment]: its first place
    end: int

    @classmethod
    def of_dates(
        cls, units: Units, dates: np.ndarray, steps: np.ndarray, study: StudyPeriods, is_searched: bool = False
    ) -> Self:
        """`dates` has the year, with its fraction, of each segment. Unless searched, the parts are study periods."""
        used = units.period_of_segment >= 0
        own = bin_starts(dates[used])
        own = own if is_searched else np.maximum(own, study.starts[study.of_text[used]])
        of_segment = np.full(len(used), -1)
        starts, first, of_segment[used] = np.unique(own, return_index=True, return_inverse=True)
        text, part = np.bincount(of_segment[used], units.sizes[used]), units.period_of_segment[used][first]

        in_order = np.sort(dates[used])
        opening = np.searchsorted(in_order, starts)
        period_start = study.starts[(np.searchsorted(study.starts, in_order[opening], side="right") - 1).clip(0)]
        opens_period = (opening > 0) & (in_order[opening - 1] < period_start)
        return cls(
            steps=steps,
            bin_of_segment=of_segment,
            date_of_segment=year_or_month(dates),
            starts=starts,
            dates=np.where(opens_period, period_start, starts),
            opens_period=opens_period,
            period=part,
            text=text / text.sum(),
            is_searched=is_searched,
            study_periods=len(study.starts),
            study_period_of_segment=np.where(used, study.of_text, -1),
            firsts=units.firsts,
            end=units.end,
        )

    @property
    def is_finer(self) -> bool:
        """Whether there are more dates than periods with text."""
        return len(self.starts) > self._periods_with_text

    @cached_property
    def _periods_with_text(self) -> int:
        return int(np.count_nonzero(np.bincount(self.study_period_of_segment + 1)[1:]))

    @cached_property
    def by_bin(self) -> Runs:
        return Runs.of(self.firsts, self.end, self.bin_of_segment, len(self.starts))

    @cached_property
    def by_study_period(self) -> Runs:
        return Runs.of(self.firsts, self.end, self.study_period_of_segment, self.study_periods)

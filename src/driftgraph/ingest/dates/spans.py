"""A date is a span of fractional years. Years before Christ are negative."""

import datetime as dt
from typing import Any, NamedTuple

LAST_YEAR = 2200
DAY = 1 / (12 * 31)


class Date(NamedTuple):
    """The span [start, end) and a name for it. Every month is a twelfth of its year."""

    start: float
    end: float
    label: str


class Parsed(NamedTuple):
    """A date read month first and day first. One is None if that order is impossible.

    `otherwise` is a second reading that only other dates can rule out: 2004/05 is two years, or a month.
    """

    month_first: Date | None
    day_first: Date | None
    short_year: bool = False
    otherwise: Date | None = None

    @property
    def either(self) -> Date:
        date = self.day_first or self.month_first
        assert date is not None
        return date


def middle(start: Any, end: Any) -> Any:
    """Where spans belong in time: just before their middles, so that 1900-1909 lies in 1904."""
    return (start + end) / 2 - 1e-7


NO_DATE = Date(0.0, 1.0, "undated")


def year_name(year: int) -> str:
    return f"{-year} BC" if year < 0 else str(year)


def month_name(month: int, whole_years: bool = False) -> str:
    """Of so many months since the start of year 0."""
    return year_name(month // 12) + ("" if whole_years else f"-{month % 12 + 1:02d}")


def years(first: int, last: int | None = None) -> Date | None:
    last = first if last is None else last
    if not first <= last <= LAST_YEAR:
        return None
    return Date(first, last + 1, year_name(first) if first == last else f"{year_name(first)}-{year_name(last)}")


def calendar(year: int, month: int, day: int | None = None) -> Date | None:
    try:
        dt.date(year if year > 0 else 4, month, 1 if day is None else day)
    except ValueError:
        return None
    if year > LAST_YEAR:
        return None
    start, label = year + (month - 1) / 12, f"{year:04d}-{month:02d}"
    if day is None:
        return Date(start, year + month / 12, label)
    return Date(start + (day - 1) * DAY, start + day * DAY, f"{label}-{day:02d}")

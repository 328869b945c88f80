"""Dates that are a single number."""

import datetime as dt
import re

from driftgraph.ingest.dates.spans import DAY, LAST_YEAR, Date, calendar, year_name, years

SPREADSHEET_ORIGIN, UNIX_ORIGIN = dt.date(1899, 12, 30), dt.date(1970, 1, 1)
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:e\+?\d\d?)?", re.ASCII | re.IGNORECASE)


def day_after(origin: dt.date, days: float) -> Date | None:
    try:
        day = origin + dt.timedelta(days=days // 1)
    except OverflowError:
        return None
    return calendar(day.year, day.month, day.day)


def ticks_a_second(time: float) -> int | None:
    """The coarsest unit, from seconds to nanoseconds, in which this Unix time lies between 1653 and next year."""
    latest = (dt.date.today().year + 2 - UNIX_ORIGIN.year) * 365.25 * 86_400
    return next((ticks for ticks in (1, 10**3, 10**6, 10**9) if -1e10 < time / ticks < latest), None)


def stamp(number: float) -> Date | None:
    """YYYYMM or YYYYMMDD, or the latter with hours, minutes or seconds after it. 00 is an unknown month or day."""
    found = re.fullmatch(r"([12]\d{3})(\d\d)(?:(\d\d)(?:(?:[01]\d|2[0-3])(?:[0-5]\d){0,2})?)?", str(int(number)))
    if not found:
        return None
    year, month, day = (int(part or 0) for part in found.groups())
    return calendar(year, month, day or None) if month else years(year) if len(found[0]) == 8 and not day else None


def date_of_number(value: float) -> Date | None:
    """A year, a spreadsheet's day number, YYYYMM, YYYYMMDD or a Unix time, as far as the number alone can tell."""
    whole = int(value // 1)
    if -10_000 < value <= LAST_YEAR:
        return years(whole) if value == whole else Date(value, value + DAY, year_name(whole))
    if 10_000 <= value < 80_000:
        return day_after(SPREADSHEET_ORIGIN, value)
    if abs(value) < 1e8:
        return stamp(value)
    if 1e13 <= value < 1e14 and (date := stamp(value)):
        return date
    ticks = ticks_a_second(value)
    return day_after(UNIX_ORIGIN, value / ticks / 86_400) if ticks else None


def bare_number(value: object) -> float | None:
    """The value as a number, if that is all that it is. "1.850" is a year with a separator, and not one."""
    text = str(value).strip()
    plain = len(text) < 30 and _NUMBER.fullmatch(text) and not re.fullmatch(r"\d\d?[.,]\d{3,4}", text)
    return float(text.replace(",", ".")) if plain else None

"""Dates as people write them -> spans of fractional years. Years before Christ are negative."""

import datetime as dt
import re
import unicodedata
import warnings
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from dateutil import parser

LAST_YEAR = 2200
_DAY = 1 / (12 * 31)


class Date(NamedTuple):
    """The span [start, end) and a name for it. Every month is a twelfth of its year."""

    start: float
    end: float
    label: str


class Parsed(NamedTuple):
    """A date read month first and day first. One is None if that order is impossible."""

    month_first: Date | None
    day_first: Date | None
    short_year: bool = False


class _Names(parser.parserinfo):
    MONTHS: ClassVar = [
        tuple(names.split())
        for names in (
            "jan january januar jänner janvier enero gennaio",
            "feb february februar février febrero febbraio",
            "mar march märz mrz mars marzo",
            "apr april avril abril aprile",
            "may mai mayo maggio",
            "jun june juni juin junio giugno",
            "jul july juli juillet julio luglio",
            "aug august août agosto",
            "sep sept september septembre septiembre settembre",
            "oct october okt oktober octobre octubre ottobre",
            "nov november novembre noviembre",
            "dec december dez dezember décembre diciembre dicembre",
        )
    ]
    JUMP: ClassVar = [*parser.parserinfo.JUMP, "de", "the", "er"]


_SPELLED = parser.parser(_Names())
_BC = r"b\.? ?c\.?(?: ?e\.?)?|v\. ?chr\.?"
_AD = r"a\.? ?d\.?|c\.? ?e\.?|n\. ?chr\.?"
_TIME = r"(?:[t ,_]+\d{1,2}[:.]\d\d.*)?"
_YEAR = rf"(?:(?:{_AD}) ?)?(-?\d{{1,4}}) ?(?:({_BC})|{_AD}|年)?"
_DASH = r" ?(?:-|–|—|/|\.\.|to|bis) ?"


def middle(start: Any, end: Any) -> Any:
    """Where spans belong in time: just before their middles, so that 1900-1909 lies in 1904."""
    return (start + end) / 2 - 1e-7


def year_name(year: int) -> str:
    return f"{-year} BC" if year < 0 else str(year)


def years(first: int, last: int | None = None) -> Date | None:
    last = first if last is None else last
    if not first <= last <= LAST_YEAR:
        return None
    return Date(first, last + 1, year_name(first) if first == last else f"{year_name(first)}-{year_name(last)}")


def _calendar(year: int, month: int, day: int | None = None) -> Date | None:
    try:
        dt.date(year if year > 0 else 4, month, 1 if day is None else day)
    except ValueError:
        return None
    if year > LAST_YEAR:
        return None
    start, label = year + (month - 1) / 12, f"{year:04d}-{month:02d}"
    if day is None:
        return Date(start, year + month / 12, label)
    return Date(start + (day - 1) * _DAY, start + day * _DAY, f"{label}-{day:02d}")


def _number(value: float) -> Date | None:
    """A year, a spreadsheet's day number, YYYYMM, YYYYMMDD, or a Unix time in seconds or milliseconds."""
    whole = int(value // 1)
    if -10_000 < value <= LAST_YEAR:
        return years(whole) if value == whole else Date(value, value + _DAY, year_name(whole))
    if 10_000 <= value < 80_000:
        day = dt.date(1899, 12, 30) + dt.timedelta(days=whole)
    elif 100_000 <= value < 1e6:
        return _calendar(whole // 100, whole % 100)
    elif 1e7 <= value < 1e8:
        return _calendar(whole // 10_000, whole // 100 % 100, whole % 100)
    elif 1e8 <= value < 7e9 or 1e11 <= value < 7e12:
        day = dt.date(1970, 1, 1) + dt.timedelta(seconds=value if value < 1e11 else value / 1000)
    else:
        return None
    return _calendar(day.year, day.month, day.day)


def _full_year(two_digits: int) -> int:
    """The latest year with these digits that is not in the future."""
    now = dt.date.today().year
    return now - (now - two_digits) % 100


def _spelled(text: str) -> Parsed | None:
    if not any(_SPELLED.info.month(word) for word in re.findall(r"[^\W\d_]+", text)):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            # Parts that the text lacks show as a difference between the two defaults.
            one, other = (
                _SPELLED.parse(re.sub(r"\.(?= )", "", text), default=dt.datetime(year, 1, day), ignoretz=True)
                for year, day in ((1904, 1), (1908, 2))
            )
    except (ValueError, ArithmeticError):
        return None
    if one.year != other.year:
        return None
    short = str(one.year) not in text
    year = _full_year(one.year % 100) if short else one.year
    date = _calendar(year, one.month, one.day if one.day == other.day else None)
    return Parsed(date, date, short) if date else None


def _unambiguous(text: str) -> Date | None:
    if re.fullmatch(r"[12][,.' ]\d{3}", text):
        return years(int(text[0] + text[2:]))
    if found := re.fullmatch(r"(\d{1,2})[/.-](\d{4})", text):
        return _calendar(int(found[2]), int(found[1]))
    if re.fullmatch(r"[+-]?\d+([.,]\d+)?(e\+?\d\d?)?", text):
        return _number(float(text.replace(",", ".")))
    if found := re.fullmatch(rf"(-?\d{{3,4}})[-/._年] ?(\d\d?)(?:[-/._月] ?(\d\d?)日?{_TIME}z?|月)?", text):
        year, second = int(found[1]), int(found[2])
        if found[3] is None and second > 12:
            return years(year, year - year % 100 + second)
        if second == 0:
            return years(year)
        return _calendar(year, second, int(found[3] or 0) or None)
    if found := re.fullmatch(r"(\d{8})t\d{4,6}\S*", text):
        return _number(int(found[1]))
    if found := re.fullmatch(r"(?:the )?(\d{2,3})(?:0 ?(?:['’]?s|er|年代)|[x?-])", text):
        return years(int(found[1]) * 10, int(found[1]) * 10 + 9) if len(found[1]) == 3 else None
    if found := re.fullmatch(rf"(\d\d?)(?:st|nd|rd|th|\.) ?(?:century|c\.?|jh\.?|jahrhundert) ?({_BC})?", text):
        first = -100 * int(found[1]) if found[2] else 100 * (int(found[1]) - 1)
        return years(first, first + 99)
    if found := re.fullmatch(_YEAR, text):
        return years(-abs(int(found[1])) if found[2] else int(found[1]))
    if found := re.fullmatch(_YEAR + _DASH + _YEAR, text):
        first, last = int(found[1]), int(found[3])
        if found[2] or found[4]:
            return years(-abs(first), -abs(last) if found[4] else last)
        return years(first, first - first % 100 + last if 0 <= last < 100 <= first else last)
    if found := re.fullmatch(rf"(\d{{4}}-\d\d(?:-\d\d)?){_DASH}(\d{{4}}-\d\d(?:-\d\d)?)", text):
        begin, end = _unambiguous(found[1]), _unambiguous(found[2])
        if begin and end and begin.start < end.end:
            return Date(begin.start, end.end, f"{begin.label}/{end.label}")
    return None


@lru_cache(maxsize=1 << 16)
def _parse_text(text: str) -> Parsed | None:
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace("−", "-").split())
    text = re.sub(r"^(?:circa|ca?\.?|about|um|~) ?(?=\d)", "", text.strip("[]()?'\"= "))
    if found := re.fullmatch(rf"(\d\d?)[/.-] ?(\d\d?)[/.-] ?(\d{{4}}|\d\d){_TIME}", text):
        short = len(found[3]) == 2
        first, second, year = int(found[1]), int(found[2]), _full_year(int(found[3])) if short else int(found[3])
        parsed = Parsed(_calendar(year, first, second), _calendar(year, second, first), short)
        return parsed if parsed.month_first or parsed.day_first else None
    date = _unambiguous(text)
    return Parsed(date, date) if date else _spelled(text)


def parse_date(value: object) -> Parsed | None:
    """Read a number, string or date object, or return None if it is no date.

    >>> parse_date("44 BC").day_first
    Date(start=-44, end=-43, label='44 BC')
    """
    if isinstance(value, dt.date):
        value = value.isoformat()[:10]
    text = str(value)
    return _parse_text(text) if len(text) <= 80 else None


def date_in_name(name: str) -> Date | None:
    """The first date in a file or folder name, such as "fic_1893_7021" or "1850s"."""
    patterns = (
        r"\d{4}[-_.]\d\d[-_.]\d\d",
        r"(?:1\d|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d",
        r"\d{1,4}[ _-]?bce?(?![a-z])",
        r"\d{4}[-_–]\d{4}",
        r"\d{3}0s(?![a-z])",
        r"\d{4}-(?:0[1-9]|1[0-2])",
        r"(?:1\d|20)\d\d",
        r"^-?\d{3,4}$",
    )
    found = [match for pattern in patterns for match in re.finditer(rf"(?<!\d)(?:{pattern})(?!\d)", name.lower())]
    # A sort that keeps the order of equals prefers the longer pattern at the same place.
    for match in sorted(found, key=lambda match: match.start()):
        parsed = parse_date(re.sub(r"-(?=b)", "", match[0].replace("_", "-")))
        if parsed and (date := parsed.day_first) and date.start <= dt.date.today().year + 1:
            if re.fullmatch(r"\d{4}_\d{4}", match[0]) and date.end - date.start > 100:
                continue  # a year and a serial number
            return date
    return None

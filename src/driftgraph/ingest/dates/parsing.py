"""Dates as people write them."""

import datetime as dt
import re
import unicodedata
from functools import lru_cache

from driftgraph.ingest.dates.months import WORD, months_named
from driftgraph.ingest.dates.numbers import bare_number, date_of_number, stamp
from driftgraph.ingest.dates.spans import LAST_YEAR, Date, Parsed, calendar, years

_BC = r"b\.? ?c\.?(?: ?e\.?)?|[vf]\. ?(?:chr|kr)\.?|av(?:ant|\.)? ?j\.?-?c\.?|a\. ?c\.?|до н\. ?э\.?|p\.n\.e\.?"
_AD = r"a\.? ?d\.?|c\.? ?e\.?|n\. ?chr\.?|d\. ?c\.?"
_LONGEST = 80
_TIME = r"(?:[t ,_]+\d{1,2}[:.]\d\d.*)?"
_YEAR = rf"(?:(?:{_AD}) ?)?(-?\d{{1,4}}) ?(?:({_BC})|{_AD}|年)?"
_DASH = r" ?(?:-|–|—|/|\.\.|to|bis|or|and) ?"
_CLOCK = re.compile(r"(?<!\d)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\b\.?)? ?(?:z\b|(?:gmt|utc)?[+-]\d\d:?\d\d)?")
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:")
# What to add to a year of these eras. The Thai one is the Buddhist era.
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911, "民国": 1911, "พ.ศ.": -543}
_ERA_YEAR = re.compile(rf"(?:中華|中华)?({'|'.join(map(re.escape, _ERAS))}) ?(\d{{1,4}}|元)")
_OTHER_CALENDAR = re.compile(r"\b(?:a\.? ?h|b\.? ?e|h|am|ه|هـ|ش)\b\.?$|^a\.?h\b")


def _full_year(two_digits: int) -> int:
    """The latest year with these digits that is not in the future."""
    now = dt.date.today().year
    return now - (now - two_digits) % 100


def _year_ending(first: int, ending: str) -> int:
    """The second year of 1914-18, 1642/3 or 1999-00."""
    base = 10 ** len(ending)
    return first + (int(ending) - first) % base


def _both(date: Date | None, short_year: bool = False) -> Parsed | None:
    return Parsed(date, date, short_year) if date else None


def _year_and_pair(year: int, mark: str, pair: str) -> Parsed | None:
    """2020-03, 1914-18, or 2004/05, which may be either."""
    month = calendar(year, int(pair)) if int(pair) else years(year)
    if mark in "-/" and (year + 1) % 10 ** len(pair) == int(pair) and (span := years(year, year + 1)):
        if not month or not int(pair):
            return _both(span)
        return Parsed(span, span, False, month) if mark == "/" else Parsed(month, month, False, span)
    return _both(month or (years(year, year - year % 100 + int(pair)) if year > 0 else None))


def _in_digits(text: str) -> Parsed | None:
    if re.fullmatch(r"[12][,.' ]\d{3}", text):
        return _both(years(int(text[0] + text[2:])))
    if found := re.fullmatch(r"(\d{1,2})[/.-](\d{4})", text):
        return _both(calendar(int(found[2]), int(found[1])))
    if (number := bare_number(text)) is not None:
        return _both(date_of_number(number))
    if found := re.fullmatch(rf"(\d\d?)[/. -] ?(\d\d?)[/. -] ?(\d{{4}}|\d\d){_TIME}", text):
        short = len(found[3]) == 2
        first, second, year = int(found[1]), int(found[2]), _full_year(int(found[3])) if short else int(found[3])
        if not (first and second):
            return None if short or not year else _both(calendar(year, first + second) or years(year))
        parsed = Parsed(calendar(year, first, second), calendar(year, second, first), short)
        return parsed if parsed.month_first or parsed.day_first else None
    text = re.sub(r"(?<=\d-)(?:xx|uu|\?\?)", "00", text)
    if found := re.fullmatch(rf"(-?\d{{3,4}}) ?([-/._年:]) ?(\d\d?)(?: ?[-/._月:] ?(\d\d?)日?{_TIME}z?|月)?", text):
        year, month = int(found[1]), int(found[3])
        if found[4] is None:
            return _year_and_pair(year, found[2], found[3])
        return _both(calendar(year, month, int(found[4]) or None) if month else years(year)) if year else None
    if found := re.fullmatch(r"(\d{8})[t _]\d{4,6}\S*", text):
        return _both(stamp(int(found[1])))
    if found := re.fullmatch(r"(\d{4})[ -]?q([1-4])|q([1-4])[ -]?(\d{4})", text):
        year, quarter = int(found[1] or found[4]), int(found[2] or found[3])
        return _both(years(year) and Date(year + (quarter - 1) / 4, year + quarter / 4, f"{year}-Q{quarter}"))
    return None


def _span(text: str) -> Date | None:
    if found := re.fullmatch(r"(?:the )?(\d{3})(?:0 ?(?:['’]?s|er|年代|-talet)|[xu?-])", text):
        return years(int(found[1]) * 10, int(found[1]) * 10 + 9)
    if found := re.fullmatch(r"(1\d|20)(?:--|xx|uu)", text):
        return years(int(found[1]) * 100, int(found[1]) * 100 + 99)
    century = r"century|cent\.?|c\.?|jh\.?|jahrhundert|siècle|eeuw"
    if found := re.fullmatch(rf"(\d\d?)(?:st|nd|rd|th|e|\.) ?(?:{century}) ?(?:({_BC})|{_AD})?", text):
        first = -100 * int(found[1]) if found[2] else 100 * (int(found[1]) - 1)
        return years(first, first + 99)
    if found := re.fullmatch(_YEAR, text):
        return years(-abs(int(found[1])) if found[2] else int(found[1]))
    if found := re.fullmatch(_YEAR + _DASH + _YEAR, text):
        first, last = int(found[1]), int(found[3])
        if found[2] or found[4]:
            return years(-abs(first), -abs(last) if found[4] else last)
        return years(first, _year_ending(first, found[3]) if 0 <= last < 100 <= first else last)
    if found := re.fullmatch(rf"(\d{{4}}(?:-\d\d){{0,2}}){_DASH}(\d{{4}}(?:-\d\d){{0,2}})", text):
        begin, end = _in_digits(found[1]), _in_digits(found[2])
        if begin and end and begin.either.start < end.either.end:
            return Date(begin.either.start, end.either.end, f"{begin.either.label}/{end.either.label}")
    return None


def _in_words(text: str) -> Parsed | None:
    """A date with a month's name in it; or else the year of "Spring 1998" or "1850, c1849"."""
    text = re.sub(r"^mar\.?,? (?=\d\d?(?: de)? [^\W\d]{3})", "", text)  # Tuesday in French, Spanish and Italian
    words = WORD.findall(text)
    if not words and "," not in text:
        return None
    for found in re.finditer(r"(?<![\d/.-])(?:\d{4}-\d\d-\d\d|\d\d?([/.])\d\d?\1\d{4})(?!\d)", text):
        return _in_digits(found[0])  # after a weekday or a place
    if before_christ := re.search(rf"(\d+) ?(?:{_BC})$", text):
        return _both(years(-int(before_christ[1]))) if months_named(words) else None
    # In the Old Style the year began in March, so "12 Feb. 1711/12" is a day of our 1712.
    text = re.sub(r"(1[4-7]\d\d)/(\d\d?)\b", lambda dual: str(_year_ending(int(dual[1]), dual[2])), text)
    text = re.sub(r"\b(?:c|p|©|copyright ) ?\d{4}\b", "", text) if len(re.findall(r"\d{4}", text)) > 1 else text
    numbers = re.findall(r"\d+", text)
    named = [int(number) for number in numbers if len(number) == 4 and 1000 <= int(number) <= LAST_YEAR]
    small = [int(number) for number in numbers if len(number) <= 2]
    if len(named) > 1:
        is_span = len(named) == 2 and re.search(rf"\d{{4}}s?{_DASH}", text)
        return _both(years(*named)) if is_span else None
    # A short year stands last, after a day ("4-Mar-20"). "March 20" has no year.
    short = not named and len(numbers) == len(small) == 2 and len(numbers[1]) == 2 and text.endswith(numbers[1])
    early = not named and len(numbers) == 2 and len(small) == 1 and len(numbers[1]) == 3
    if not (named or short or early):
        return None
    months = months_named(words)
    if not months:
        stands_alone = named and re.search(rf"(?<![\w-]){named[0]}(?![\da-z-])", text)
        return _both(years(named[0])) if stands_alone and len(numbers) == len(small) + 1 else None
    year = named[0] if named else _full_year(small.pop()) if short else int(numbers[1])
    if len(months) > 1:
        return _both(years(year), short)
    return _both(calendar(year, min(months), small[0] if len(small) == 1 else None), short)


def _era_year(found: re.Match[str]) -> str:
    return str(_ERAS[found[1]] + (1 if found[2] == "元" else int(found[2])))


@lru_cache(maxsize=1 << 16)
def _parse_text(text: str) -> Parsed | None:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(str.maketrans("−년월일", "-年月日"))
        text = _ERA_YEAR.sub(_era_year, re.sub(r"\d", lambda digit: str(int(digit[0])), text))
        text = re.sub(r"(?<=日)\D.*", "", text)
    text = " ".join(re.sub(r"[\[\]\0]", "", text).lower().split()).strip("()?'\"=<>~, ")
    text = re.sub(r"^(?:circa|ca?\.?|about|approx\.?|um|vers|between|from|©) ?(?=\d)", "", text)
    text = re.sub(r"(?<=\d)\.$|(?<=\d{4})\?", "", text)
    if not re.search(r"\d", text) or _OTHER_CALENDAR.search(text):
        return None
    return _in_digits(text) or _both(_span(text)) or _in_words(text)


def without_time(value: object) -> str:
    """A date as text, without its time of day. So it is likely to have been seen before."""
    text = value if isinstance(value, str) else value.isoformat()[:10] if isinstance(value, dt.date) else str(value)
    if ":" not in text or len(text) > _LONGEST:
        return text
    return text[:10] if _ISO_TIME.match(text) else _CLOCK.sub(" ", text.lower())


def parse_date(value: object) -> Parsed | None:
    """Read a number, string or date object, or return None if it is no date.

    >>> parse_date("44 BC").day_first
    Date(start=-44, end=-43, label='44 BC')
    """
    if isinstance(value, Parsed):
        return value
    text = without_time(value)
    return _parse_text(text) if len(text) <= _LONGEST else None

"""Dates that cannot be meant: codes for "unknown", and the odd typing error centuries from everything else.

One such text would make a period of its own, too thin to study, or stretch the automatic periods until it had company.
"""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from driftgraph.ingest.dates import Date, middle
from driftgraph.ingest.records import Document, Report

STRAY = "Texts dated far from all others, left out (--all-dates keeps them)"
_CODED_YEARS = {"0", "1 BC", "9 BC", "99 BC", "999 BC", "9999 BC", "99", "999", "0001-01-01"}
# Where a program has no date, it shows the day from which it counts.
_ZERO_DAYS = {"1753-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01", "1969-12-31", "1970-01-01"}
_CODES = _CODED_YEARS | _ZERO_DAYS
_MOST_STRAYS = 0.02
_FEWEST_OTHERS = 5
# A decade with more texts or bytes than this is meant, and its texts need not wait.
_THIN_TEXTS, _THIN_BYTES = 8, 2 << 20
_MOST_CODED_BYTES = 256 << 20


# How many texts, and how many bytes, have each date.
Tallies = dict[Date, list[int]]


def _year(date: Date) -> int:
    return int(middle(date.start, date.end) // 1)


class _Years:
    """How many texts and bytes each year has."""

    def __init__(self, tallies: Tallies) -> None:
        self.texts: Counter[int] = Counter()
        self.sizes: Counter[int] = Counter()
        self.has_days = False
        for date, (texts, size) in tallies.items():
            self.texts[_year(date)] += texts
            self.sizes[_year(date)] += size
            self.has_days = self.has_days or (date.end - date.start < 0.1 and date.start % 1 != 0)

    def is_far(self, year: int, bulk: list[int]) -> bool:
        """Far is in the future, or over twice the widest gap in the bulk and half its span (more, with few texts)."""
        if bulk and bulk[-1] <= dt.date.today().year < year - 1:
            return True
        if not bulk or (len(bulk) == 1 and not self.has_days):
            return bool(bulk) and year < 1000 < bulk[0]  # one year shows no spread, and needs a second for a study
        widest = max((later - earlier for earlier, later in pairwise(bulk)), default=0)
        texts = self.texts.total()
        reach = (0.5 if texts >= 20 else 1 if texts >= 10 else 3) * (bulk[-1] - bulk[0])
        return max(bulk[0] - year, year - bulk[-1]) > max(5, reach, 2 * widest)

    def _tail(self, years: Iterable[int]) -> list[int]:
        """The first of these years, as long as they hold next to nothing together."""
        all_texts, all_bytes = self.texts.total(), self.sizes.total()
        most = max(1, min(3, all_texts // 20), _MOST_STRAYS * all_texts)
        tail, texts, size = [], 0, 0
        for year in years:
            texts, size = texts + self.texts[year], size + self.sizes[year]
            if texts > most or size > 3 * all_bytes * most / all_texts:
                break
            tail.append(year)
        return tail

    def bulk(self) -> list[int]:
        """The years that belong together: both thin tails are cut off, and what is not far is put back."""
        years = sorted(self.texts)
        if self.texts.total() <= _FEWEST_OTHERS:
            return years
        early, late = self._tail(years), self._tail(reversed(years))
        bulk = years[len(early) : len(years) - len(late)]
        while True:
            if early and not self.is_far(early[-1], bulk):
                bulk.insert(0, early.pop())
            elif late and not self.is_far(late[-1], bulk):
                bulk.append(late.pop())
            else:
                return bulk


def _judged(held: list[Document], tallies: Tallies, report: Report) -> Iterator[Document]:
    years = _Years(tallies)
    bulk = years.bulk()
    is_far = {year: years.is_far(year, bulk) for year in {_year(document.date) for document in held}}
    for document in held:
        label = document.date.label
        if is_far[_year(document.date)] and (label not in _ZERO_DAYS or years.has_days):
            report.count(STRAY, f"{document.source}: {document.record.date}")
        else:
            yield document


def without_strays(documents: Iterable[Document], report: Report) -> Iterator[Document]:
    """Pass the documents on, holding back the doubtful ones until the years of all the others are known."""
    tallies: Tallies = {}
    meant: set[float] = set()
    thin: dict[float, list[Document]] = {}
    coded: list[Document] = []
    coded_bytes = 0
    for document in documents:
        date, size = document.date, document.record.size
        if date.label in _CODES:
            coded.append(document)
            coded_bytes += 500 + size
            if coded_bytes > _MOST_CODED_BYTES:
                yield from _judged(coded, tallies, report)
                coded, coded_bytes = [], 0
            continue
        tally, decade = tallies.get(date) or tallies.setdefault(date, [0, 0]), date.start // 10
        tally[0] += 1
        tally[1] += size
        if decade in meant:
            yield document
            continue
        held = thin.setdefault(decade, [])
        held.append(document)
        if len(held) > _THIN_TEXTS or sum(each.record.size for each in held) > _THIN_BYTES:
            meant.add(decade)
            yield from thin.pop(decade)
    yield from _judged([*(document for held in thin.values() for document in held), *coded], tallies, report)

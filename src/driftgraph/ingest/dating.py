"""Records -> documents. A date that can be read in two ways waits until the input's other dates have been seen."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from driftgraph.errors import InputError
from driftgraph.ingest.dates import Date, Parsed, parse_date, years
from driftgraph.ingest.dates.numbers import (
    SPREADSHEET_ORIGIN,
    UNIX_ORIGIN,
    bare_number,
    day_after,
    stamp,
    ticks_a_second,
)
from driftgraph.ingest.dates.parsing import without_time
from driftgraph.ingest.dates.spans import LAST_YEAR
from driftgraph.ingest.formats.table import cell_text
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Document, Record, Report

UNDATED = "Texts without a date, left out"
_MOST_WAITING, _MOST_WAITING_BYTES = 50_000, 256 << 20
_ORIGINS = {"excel": SPREADSHEET_ORIGIN, "r": UNIX_ORIGIN, "stata": dt.date(1960, 1, 1)}
_NO_DAYS = (9999, -9999, 8888, 99999)


def origin_of(given: str) -> dt.date:
    try:
        return _ORIGINS.get(given.lower()) or dt.date.fromisoformat(given)
    except ValueError as error:
        raise InputError(f"--date-origin {given} is not understood. Give excel, r, stata or YYYY-MM-DD.") from error


@dataclass(slots=True)
class _Entry:
    record: Record
    place: str
    parsed: Parsed | None
    number: float | None


def _is_day_number(number: float) -> bool:
    return (LAST_YEAR < number < 80_000 or -80_000 < number < -4000) and number not in _NO_DAYS


class _Column:
    """What the dates of one input show about how they are written."""

    def __init__(self, options: Reading, report: Report) -> None:
        self.report = report
        self.order, self.order_shown_by = options.date_order, "--date-order"
        self.origin = origin_of(options.date_origin) if options.date_origin else None
        # A later day number would lie in the future for R and for Stata, so it is a spreadsheet's.
        self.last_statistical_day = (dt.date.today() - _ORIGINS["stata"]).days + 366
        self.kinds: Counter[str] = Counter()
        self.ticks: Counter[int] = Counter()
        self.known: dict[str | None, tuple[Date, str]] = {}

    def remember(self, text: str | None, entry: _Entry, date: Date) -> None:
        """Keep a plain reading, and its kind, for the next row that has the same date."""
        is_plain = (
            entry.parsed and not entry.parsed.short_year and (entry.number is None or 0 < entry.number < LAST_YEAR)
        )
        if is_plain and len(self.known) < _MOST_WAITING:
            self.known[text] = date, "written" if entry.number is None else "years"

    def _learn_number(self, number: float) -> bool:
        if _is_day_number(number):
            self.kinds["spreadsheet days" if number > self.last_statistical_day else "days"] += 1
            return number > self.last_statistical_day
        if abs(number) < 1e7 or (abs(number) < 1e8 and stamp(number)):
            self.kinds["years"] += 1
            return number != 0
        if stamp(number):  # 201001011200 is also a Unix time
            self.kinds["stamps"] += 1
            return False
        ticks = ticks_a_second(number) or 0
        self.ticks[ticks] += abs(number) >= 1e8
        # In a finer unit the same number would lie around 1970, where pandas writes midnights and negative times.
        return number >= 1e8 and number % (86_400_000 * ticks or 1) != 0

    def _learn_order(self, entry: _Entry, parsed: Parsed) -> None:
        shown = "mdy" if parsed.month_first else "dmy"
        if self.order is None:
            self.order, self.order_shown_by = shown, f"{entry.place} ({entry.record.date})"
        elif self.order != shown:
            raise InputError(
                f"{entry.place}: {entry.record.date} has day and month in another order than {self.order_shown_by}. "
                "Write all dates in one order, or as YYYY-MM-DD."
            )

    def learn(self, entry: _Entry) -> bool:
        """Take note of a date, and say whether it can be read at once."""
        parsed = entry.parsed
        if entry.number is not None:
            return self.origin is not None or self._learn_number(entry.number)
        if parsed is None:
            return True
        if parsed.otherwise:
            return False
        length = parsed.either.end - parsed.either.start
        self.kinds["written"] += 1
        self.kinds["months" if 0.05 < length < 0.1 else "pairs of years" if length == 2 else "others"] += 1
        if not (parsed.month_first and parsed.day_first):
            self._learn_order(entry, parsed)
        return self.order is not None or parsed.month_first == parsed.day_first

    def _days(self, entry: _Entry, number: float) -> Date | None:
        kinds = self.kinds
        # A spreadsheet leaves dates before 1900 as text, among the numbers that it makes of the others.
        if 20 * kinds["spreadsheet days"] >= kinds["days"] or (kinds["written"] and number >= 10_000):
            self.report.understand("numbers in the dates as a spreadsheet's days")
            return day_after(SPREADSHEET_ORIGIN, number) if number > 0 else None
        if 4 * kinds["days"] < kinds["years"] or kinds["written"] or (kinds["years"] and abs(number) < 10_000):
            return None
        readings = ", ".join(f"{origin + dt.timedelta(number)} for {name}" for name, origin in _ORIGINS.items())
        raise InputError(
            f"{entry.place}: the date {entry.record.date} counts days, and nothing shows from when. It is {readings}. "
            "Give --date-origin excel, r or stata."
        )

    def _of_number(self, entry: _Entry, number: float) -> Date | None:
        plain = entry.parsed.either if entry.parsed else None
        if self.origin and abs(number) < 100_000:
            is_year = self.origin == SPREADSHEET_ORIGIN and number <= LAST_YEAR
            return plain if is_year else day_after(self.origin, number)
        if _is_day_number(number):
            return self._days(entry, number)
        if abs(number) < 1e7 and not (number == 0 and self.ticks.total()):
            return plain
        if (abs(number) < 1e8 or self.kinds["stamps"] > self.ticks.total()) and (date := stamp(number)):
            return date
        usual = self.ticks.most_common(1)[0][0] if self.ticks.total() else 0
        ticks = ticks_a_second(number) if usual or abs(number) >= 1e8 else None
        if ticks and usual > ticks and (number < 1e8 or number % (86_400 * usual) == 0):
            ticks = usual
        return day_after(UNIX_ORIGIN, number / ticks / 86_400) if ticks else None

    def read(self, entry: _Entry) -> Date | None:
        parsed = entry.parsed
        if entry.number is not None:
            return self._of_number(entry, entry.number)
        if parsed is None:
            return None
        if parsed.otherwise:
            month, pair = sorted((parsed.either, parsed.otherwise), key=lambda date: date.end - date.start)
            lead = self.kinds["months"] - self.kinds["pairs of years"]
            return month if lead > 0 else pair if lead < 0 else parsed.either
        if parsed.short_year:
            example = f"{entry.place}: {entry.record.date}"
            self.report.count("Two-digit years, read as the latest past year that fits", example)
        if parsed.month_first == parsed.day_first or self.order:
            return parsed.day_first if self.order == "dmy" else parsed.month_first
        # The year is certain, and is all that most studies need.
        self.report.unsettled_order = self.report.unsettled_order or f"{entry.place}: {entry.record.date}"
        return years(int(parsed.either.start))


def dated(records: Iterable[tuple[str, Record]], options: Reading, report: Report) -> Iterator[Document]:
    """Date the records of one input, each given with its place."""
    column = _Column(options, report)
    waiting: list[_Entry] = []
    waiting_bytes = 0

    def documents(entries: list[_Entry]) -> Iterator[Document]:
        for entry in entries:
            if date := column.read(entry):
                yield Document(entry.record, date, entry.place)
            else:
                value = cell_text(entry.record.date)[:40]
                report.count(UNDATED, f"{entry.place}: {value!r}" if value else entry.place)

    for place, record in records:
        written = record.date
        if isinstance(written, Parsed):
            entry, text = _Entry(record, place, written, None), None
            record.date = written.either.label
        elif known := column.known.get(text := without_time(written)):
            column.kinds[known[1]] += 1
            yield Document(record, known[0], place)
            continue
        else:
            entry = _Entry(record, place, parse_date(text), bare_number(text))
        if column.learn(entry):
            for document in documents([entry]):
                column.remember(text, entry, document.date)
                yield document
            continue
        waiting.append(entry)
        waiting_bytes += record.size
        if len(waiting) > _MOST_WAITING or waiting_bytes > _MOST_WAITING_BYTES:
            yield from documents(waiting)
            waiting, waiting_bytes = [], 0
    yield from documents(waiting)
    plain = [date for date, kind in column.known.values() if kind == "years"]
    if plain and not column.kinds["written"] and 12 < max(plain).start < 100:
        report.count("Inputs whose years are all under 100, taken as they stand", f"the last is {max(plain).label}")

"""Dated documents -> periods."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, cast

import numpy as np
from typing_extensions import TypedDict

from driftgraph.columns import About
from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.ingest.dates import middle, month_name, parse_date, year_name

_MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}
_AUTOMATIC = ("month", "quarter", "year", "2", "3", "5", "7", "decade", "15", "20", "25", "30", "40", "50", "century")
_AUTOMATIC_LONG = ("150", "200", "250", "500", "1000", "2500")
_MOST_AUTOMATIC_PERIODS = 12
_WANTED_TOKENS = 200_000


@dataclass(frozen=True)
class Period:
    """`step` counts periods from the first, empty ones included, so that a difference of steps is a lag."""

    name: str
    ordinal: int
    step: int
    start: float
    end: float
    documents: int
    tokens: int


@dataclass(frozen=True)
class Timeline:
    periods: list[Period]
    of_document: np.ndarray
    warnings: list[str]
    length: str | None


def is_under_a_year(period: str | None) -> bool:
    return period in ("month", "quarter")


def _middle_months(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """A document belongs where the middle of its date lies."""
    return np.floor(12 * middle(starts, ends)).astype(np.int64)


def _grid(months: np.ndarray, period: str) -> np.ndarray:
    """Edges, in months, of named periods on the calendar or of N years from the first."""
    if period in _MONTHS:
        width = _MONTHS[period]
        first = months.min() // width * width
    elif period.isdecimal() and 0 < int(period) <= 10_000:
        width, first = 12 * int(period), months.min() // 12 * 12
    else:
        raise InputError(f"--period {period} is not understood. Give {', '.join(_MONTHS)} or a number of years.")
    return np.arange(first, months.max() + width + 1, width)


def _break_edges(months: np.ndarray, breaks: tuple[str, ...]) -> np.ndarray:
    first, last = months.min() // 12 * 12, months.max() // 12 * 12 + 12
    edges = {first, last}
    for text in breaks:
        parsed = parse_date(text)
        if parsed is None or parsed.day_first is None:
            raise InputError(f"--breaks {text} is not a year. Write, for example, --breaks 1850,1900.")
        month = round(parsed.day_first.start * 12)
        if not months.min() < month <= months.max():
            span = f"{year_name(first // 12)} to {year_name(last // 12 - 1)}"
            raise InputError(f"--breaks {text} has no texts on one side: they run from {span}. Choose another.")
        edges.add(month)
    return np.array(sorted(edges))


def choose_period(starts: np.ndarray, ends: np.ndarray, tokens: np.ndarray, monthly: bool) -> tuple[str, str]:
    """The shortest period that the texts can carry, and the reason for it."""
    months = _middle_months(starts, ends)
    precise = monthly and np.mean(ends - starts < 0.1) > 0.99
    thinnest = {}
    for period in _AUTOMATIC[0 if precise else 2 :] + _AUTOMATIC_LONG:
        sizes = np.bincount(np.searchsorted(_grid(months, period), months, side="right"), tokens)
        sizes = sizes[sizes > 0]
        if len(sizes) >= 2:
            thinnest[period] = (len(sizes), int(sizes.min()))
    if not thinnest:
        return "year", "all texts fall in one year"
    few = {period: fit for period, fit in thinnest.items() if fit[0] <= _MOST_AUTOMATIC_PERIODS} or thinnest
    # Where no choice reaches the wanted size, take the shortest that comes near the best possible.
    wanted = min(_WANTED_TOKENS, 0.6 * max(size for _, size in few.values()))
    period = next(period for period, (_, size) in few.items() if size >= wanted)
    count, size = few[period]
    return period, (
        f"it is the shortest that gives at most {_MOST_AUTOMATIC_PERIODS} periods and enough text in each "
        f"({count} periods, the thinnest with {size:,} tokens)"
    )


def _name(first: int, last: int) -> str:
    """Name the months `first` to `last`, both included."""
    whole_years = first % 12 == 0 and last % 12 == 11
    return ("-" if whole_years else "/").join(dict.fromkeys(month_name(each, whole_years) for each in (first, last)))


def _year(month: int) -> float:
    return month // 12 if month % 12 == 0 else month / 12


def divide(
    starts: np.ndarray, ends: np.ndarray, tokens: np.ndarray, period: str | None, breaks: tuple[str, ...] = ()
) -> Timeline:
    """Put each document, dated [start, end), in a period: by `breaks` if given, else by `period`."""
    months = _middle_months(starts, ends)
    edges = _break_edges(months, breaks) if breaks else _grid(months, str(period))
    slots = np.searchsorted(edges, months, side="right") - 1
    filled, of_document = np.unique(slots, return_inverse=True)
    edges[-1] = min(edges[-1], months.max() // 12 * 12 + 12)
    names = [_name(int(edges[slot]), int(edges[slot + 1]) - 1) for slot in range(len(edges) - 1)]
    if len(filled) < 2:
        raise TooLittleDataError(
            f"All texts fall in one period ({names[filled[0]]}), and change needs two. "
            "Give a shorter --period, other --breaks, or texts from other years."
        )
    documents, sizes = np.bincount(of_document), np.bincount(of_document, tokens)
    periods = [
        Period(
            name=names[slot],
            ordinal=ordinal,
            step=int(slot - filled[0]),
            start=_year(int(edges[slot])),
            end=_year(int(edges[slot + 1])),
            documents=int(documents[ordinal]),
            tokens=int(sizes[ordinal]),
        )
        for ordinal, slot in enumerate(filled)
    ]
    warnings = []
    if empty := [names[slot] for slot in np.setdiff1d(np.arange(filled[0], filled[-1]), filled)]:
        more = ", ..." if len(empty) > 8 else ""
        warnings.append(f"Periods without texts, left out: {len(empty)} ({', '.join(empty[:8])}{more}).")
    early = (starts * 12 < edges[slots] - 1e-3) & (slots > filled[0])
    late = (ends * 12 > edges[slots + 1] + 1e-3) & (slots < filled[-1])
    if straddling := int((early | late).sum()):
        warnings.append(f"Texts whose dates straddle a period break, placed by their midpoints: {straddling:,}.")
    return Timeline(periods, of_document.astype(np.int32), warnings, None if breaks else period)


class PeriodRow(TypedDict):
    """The periods of a study."""

    name: Annotated[str, About("Its first and last year, or month.")]
    ordinal: Annotated[int, About("Its place among the periods, from 0.")]
    step: Annotated[int, About("The same, counting periods without texts too.")]
    start: Annotated[float, About("When it starts. Years before Christ are negative, and months are twelfths.")]
    end: Annotated[float, About("When the next would start.")]
    documents: Annotated[int, About("The texts in it.")]
    tokens: Annotated[int, About("The words in those texts.")]


def period_rows(periods: Sequence[Period]) -> list[PeriodRow]:
    return [cast(PeriodRow, asdict(period)) for period in periods]

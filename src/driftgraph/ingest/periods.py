"""Dated documents -> periods."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Annotated, cast

import numpy as np
from typing_extensions import TypedDict

from driftgraph.columns import About
from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.ingest.dates import middle, month_name, parse_date, year_name
from driftgraph.ingest.period_choice import MOST_PERIODS, NEAR_THE_BEST, WANTED_TOKENS, round_breaks

_MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}
_AUTOMATIC = ("month", "quarter", "year", "2", "3", "5", "7", "decade", "15", "20", "25", "30", "40", "50", "century")
_AUTOMATIC_LONG = ("150", "200", "250", "500", "1000", "2500")
_LONGEST_MONTHLY = 30  # years. Over a longer time, default periods start with a year
_STRAY_SHARE = 0.1  # of the thinnest period's text: an added end with less joins its neighbor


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
    mean_date: float | None = None


@dataclass(frozen=True)
class Timeline:
    periods: list[Period]
    of_document: np.ndarray
    warnings: list[str]
    length: str | None


def is_under_a_year(period: str | None) -> bool:
    return period in ("month", "quarter")


@dataclass(frozen=True)
class DatedTexts:
    """Each is dated [start, end), in years."""

    starts: np.ndarray
    ends: np.ndarray
    tokens: np.ndarray

    @cached_property
    def months(self) -> np.ndarray:
        """A text belongs where the middle of its date lies."""
        return np.floor(12 * middle(self.starts, self.ends)).astype(np.int64)

    @property
    def have_months(self) -> bool:
        return bool(np.mean(self.ends - self.starts < 0.1) > 0.99)


def _grid(months: np.ndarray, period: str, through: int | None = None) -> np.ndarray:
    """Edges, in months, of named periods on the calendar, or of N years from the first or `through` a given month."""
    if period in _MONTHS:
        width, through = _MONTHS[period], 0
    elif period.isdecimal() and 0 < int(period) <= 10_000:
        width, through = 12 * int(period), months.min() // 12 * 12 if through is None else through
    else:
        raise InputError(f"--period {period} is not understood. Give {', '.join(_MONTHS)} or a number of years.")
    return np.arange(through + (months.min() - through) // width * width, months.max() + width + 1, width)


def _between_ends(months: np.ndarray, breaks: Iterable[int]) -> np.ndarray:
    return np.array(sorted({months.min() // 12 * 12, *breaks, months.max() // 12 * 12 + 12}))


def _break_month(months: np.ndarray, text: str) -> int:
    parsed = parse_date(text)
    if parsed is None or parsed.day_first is None:
        raise InputError(f"--breaks {text} is not a year. Write, for example, --breaks 1850,1900.")
    month = round(parsed.day_first.start * 12)
    if not months.min() < month <= months.max():
        span = f"{year_name(months.min() // 12)} to {year_name(months.max() // 12)}"
        raise InputError(f"--breaks {text} has no texts on one side: they run from {span}. Choose another.")
    return month


def choose_length(texts: DatedTexts, monthly: bool) -> tuple[str, str]:
    """For periods of one length, as the paper has: the shortest that the texts can carry, and the reason for it."""
    months, thinnest = texts.months, {}
    for period in _AUTOMATIC[0 if monthly and texts.have_months else 2 :] + _AUTOMATIC_LONG:
        sizes = np.bincount(np.searchsorted(_grid(months, period), months, side="right"), texts.tokens)
        sizes = sizes[sizes > 0]
        if len(sizes) >= 2:
            thinnest[period] = (len(sizes), int(sizes.min()))
    if not thinnest:
        return "year", "all texts fall in one year"
    few = {period: fit for period, fit in thinnest.items() if fit[0] <= MOST_PERIODS} or thinnest
    wanted = min(WANTED_TOKENS, NEAR_THE_BEST * max(size for _, size in few.values()))
    period = next(period for period, (_, size) in few.items() if size >= wanted)
    count, size = few[period]
    return period, (
        f"it is the shortest that gives at most {MOST_PERIODS} periods and enough text in each "
        f"({count} periods, the thinnest with {size:,} tokens)"
    )


def _name(first: int, last: int) -> str:
    """Name the months `first` to `last`, both included."""
    whole_years = first % 12 == 0 and last % 12 == 11
    return ("-" if whole_years else "/").join(dict.fromkeys(month_name(each, whole_years) for each in (first, last)))


def _year(month: int) -> float:
    return month // 12 if month % 12 == 0 else month / 12


def span_name(start: float, end: float) -> str:
    """As a period from `start` to before `end` is named."""
    return _name(round(start * 12), round(end * 12) - 1)


def _divide(texts: DatedTexts, edges: np.ndarray, length: str | None = None) -> Timeline:
    months, starts, ends = texts.months, texts.starts, texts.ends
    slots = np.searchsorted(edges, months, side="right") - 1
    filled, of_document = np.unique(slots, return_inverse=True)
    edges[-1] = min(edges[-1], months.max() // 12 * 12 + 12)
    names = [_name(int(edges[slot]), int(edges[slot + 1]) - 1) for slot in range(len(edges) - 1)]
    if len(filled) < 2:
        raise TooLittleDataError(
            f"All texts fall in one period ({names[filled[0]]}), and change needs two. "
            "Give a shorter --period, other --breaks, or texts from other years."
        )
    documents, sizes = np.bincount(of_document), np.bincount(of_document, texts.tokens)
    mean_dates = np.bincount(of_document, texts.tokens * (starts + ends) / 2) / sizes
    periods = [
        Period(
            name=names[slot],
            ordinal=ordinal,
            step=int(slot - filled[0]),
            start=_year(int(edges[slot])),
            end=_year(int(edges[slot + 1])),
            documents=int(documents[ordinal]),
            tokens=int(sizes[ordinal]),
            mean_date=round(float(mean_dates[ordinal]), 3),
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
    return Timeline(periods, of_document.astype(np.int32), warnings, length)


def by_breaks(texts: DatedTexts, breaks: Sequence[str]) -> Timeline:
    return _divide(texts, _between_ends(texts.months, [_break_month(texts.months, text) for text in breaks]))


def _months_within(texts: DatedTexts, breaks: Sequence[float]) -> list[int]:
    months = (round(12 * year) for year in breaks)
    return [month for month in months if texts.months.min() < month <= texts.months.max()]


def by_length(texts: DatedTexts, length: str, kept: Sequence[float] = ()) -> Timeline:
    """Periods of one length. `kept` are the breaks of a study that is added to, which all stay."""
    breaks = _months_within(texts, kept)
    edges = _grid(texts.months, length, breaks[0] if breaks else None)
    if breaks:  # a few texts before all the others could not be trained as a period of their own
        sizes = np.bincount(np.searchsorted(edges, texts.months, side="right") - 1, texts.tokens)
        own = np.searchsorted(edges, breaks[0]) - 1
        thinnest = min(size for size in sizes[own:] if size)
        if stray := int((sizes[:own].cumsum() < _STRAY_SHARE * thinnest).sum()):
            edges = np.r_[texts.months.min() // 12 * 12, edges[stray + 1 :]]
    return _divide(texts, edges, length)


def by_text(texts: DatedTexts, monthly: bool, kept: Sequence[float] = ()) -> Timeline:
    """Periods that follow the amount of text. They may start within a year only if `monthly`."""
    monthly = monthly and texts.have_months and np.ptp(texts.months) <= 12 * _LONGEST_MONTHLY
    months = texts.months if monthly else texts.months // 12 * 12
    return _divide(texts, _between_ends(months, round_breaks(months, texts.tokens, _months_within(texts, kept))))


def are_even(periods: Sequence[Period]) -> bool:
    """Whether `step` measures time. The last period may be cut short."""
    widths = np.array([period.end - period.start for period in periods])
    is_known = all(period.mean_date is not None for period in periods)
    return not is_known or bool(np.allclose(widths[:-1], widths[0]) and widths[-1] <= widths[0] + 1e-6)


class PeriodRow(TypedDict):
    """The periods of a study."""

    name: Annotated[str, About("Its first and last year, or month.")]
    ordinal: Annotated[int, About("Its place among the periods, from 0.")]
    step: Annotated[int, About("The same, counting periods without texts too.")]
    start: Annotated[float, About("When it starts. Years before Christ are negative, and months are twelfths.")]
    end: Annotated[float, About("When the next would start.")]
    documents: Annotated[int, About("The texts in it.")]
    tokens: Annotated[int, About("The words in those texts.")]
    mean_date: Annotated[float | None, About("The mean date of those words.")]


def period_rows(periods: Sequence[Period]) -> list[PeriodRow]:
    return [cast(PeriodRow, asdict(period)) for period in periods]

"""The strata of time within which two groups can be compared, so that a difference of date is not taken for theirs."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.stats.grouped import group_of

_UNEVEN = 3.0  # z of a chi-squared test
_SOURCES_A_DATE = 4  # with fewer, a date is no more than its sources, which count as clusters already
_LEAST_KEPT, _MOSTLY_KEPT = 0.3, 0.8  # of the comparison's weight


@dataclass(frozen=True)
class TimeStrata:
    stratum: np.ndarray  # [document]
    is_finer: bool  # some periods are cut into their dates
    alternates: bool  # the groups take turns, so each date must count as one source


@dataclass(frozen=True)
class GroupTiming:
    """Where two groups' documents lie in time."""

    period: np.ndarray
    dates: np.ndarray
    balance: np.ndarray  # weights that give both groups the same dates, also where the strata are coarser
    middles: np.ndarray  # [period], in years


def shared_weight(side: np.ndarray, stratum: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each stratum, a b / (a + b) of the two sides' sizes: how much it can say about their difference."""
    first, second = (np.bincount(stratum, sizes * (side == each)) for each in (0, 1))
    return first * second / (first + second).clip(1e-12)


def balancing_weights(side: np.ndarray, stratum: np.ndarray, date: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each document, the other side's share of the text of its date, which gives both sides the same dates.

    If few dates have both sides, it is that share of its stratum.
    """
    finer = group_of(stratum, date)
    kept = shared_weight(side, finer, sizes).sum() / shared_weight(side, stratum, sizes).sum()
    part = finer if kept >= _MOSTLY_KEPT else stratum
    return 1 - np.bincount(2 * part + side, sizes)[2 * part + side] / np.bincount(part, sizes)[part].clip(1)


def strata_in_time(
    side: np.ndarray, period: np.ndarray, date: np.ndarray, cluster: np.ndarray, sizes: np.ndarray
) -> TimeStrata:
    """Periods, or the dates (years, say) of those in which the groups' shares differ by date.

    All arrays have a value for each document that is compared. `date` numbers dates that nest in periods.
    """
    # One count for each source at each date.
    _, once = np.unique(group_of(cluster, date, side), return_index=True)
    sources, second = np.bincount(date[once]), np.bincount(date[once], side[once])
    period_of = np.zeros(len(sources), np.int64)
    period_of[date] = period
    share = (np.bincount(period_of, second) / np.bincount(period_of, sources).clip(1))[period_of]
    terms = (second - share * sources) ** 2 / (sources * share * (1 - share)).clip(1e-9)
    dates = np.bincount(period_of, sources > 0)
    z = (np.bincount(period_of, terms) - (dates - 1)) / np.sqrt(2 * (dates - 1).clip(1))
    uneven = (z >= _UNEVEN) & (np.bincount(period_of, sources) >= _SOURCES_A_DATE * dates)

    finer = np.where(uneven[period], len(uneven) + date, period)
    if shared_weight(side, finer, sizes).sum() >= _LEAST_KEPT * shared_weight(side, period, sizes).sum():
        return TimeStrata(finer, bool(uneven.any()), alternates=False)
    return TimeStrata(period, is_finer=False, alternates=True)

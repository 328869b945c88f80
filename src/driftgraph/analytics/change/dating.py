"""From the bins in which a change was timed to the years that a reader is told. None lies outside a word's own uses."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.estimates import Estimates, PreparedPartition
from driftgraph.analytics.change.turnover import absences
from driftgraph.analytics.design.runs import Runs

_BY_CHANCE = 0.005  # at most so likely that all units that use a new word would lie after its arrival
_LONGEST_USE = 2 / 3  # as a share of all text
_STRAY_USES = 0.05  # the share of its uses that may lie outside that time


def counts_in(runs: Runs, prepared: PreparedPartition, uses: Sequence[np.ndarray], estimates: Estimates) -> np.ndarray:
    """[word, label]. The estimates have them already if the runs are the partition's own."""
    if runs.equals(prepared.units.runs):
        return estimates.counts
    return np.array([runs.count(places) for places in uses], np.int64).reshape(len(uses), runs.labels)


def _date_of_use(prepared: PreparedPartition, uses: Sequence[np.ndarray], nth: np.ndarray) -> np.ndarray:
    """The year or month of one use of each word. The texts are in order of date."""
    places = np.array([own[at] if len(own) else 0 for own, at in zip(uses, nth.tolist(), strict=True)], np.int64)
    return prepared.calendar.date_of_segment[prepared.units.segment_at(places)]


def _arrivals(
    prepared: PreparedPartition, uses: Sequence[np.ndarray], counts: np.ndarray, clusters: np.ndarray
) -> pd.DataFrame:
    """`new_since` and `last_used`, for words that are all but absent before or after some date."""
    text, dates = prepared.calendar.text, np.full((len(uses), 2), np.nan)
    found = absences(counts, text)
    earlier, before = text.cumsum()[found.period - 1], counts.cumsum(axis=1)[found.row, found.period - 1]
    in_use, earlier_uses = np.where(found.new, 1 - earlier, earlier), before / counts.sum(axis=1)[found.row]
    is_sure = (in_use <= _LONGEST_USE) & (in_use ** clusters[found.row] <= _BY_CHANCE)
    is_sure &= np.where(found.new, earlier_uses, 1 - earlier_uses) <= _STRAY_USES
    found, before = found[is_sure], before[is_sure]
    dates[found.row, 1 - found.new] = _date_of_use(prepared, [uses[row] for row in found.row], before - ~found.new)
    return pd.DataFrame(dates, columns=["new_since", "last_used"])


def dates_of(prepared: PreparedPartition, uses: Sequence[np.ndarray], estimates: Estimates) -> pd.DataFrame:
    """Each word's dates in years, and its uses on each side of `changed_at`, whether or not it changed."""
    calendar, timing, every = prepared.calendar, estimates.timing, np.arange(len(uses))
    counts = counts_in(calendar.by_bin, prepared, uses, estimates)
    first, last = (_date_of_use(prepared, uses, np.full(len(uses), at)) for at in (0, -1))

    def years(bins: np.ndarray) -> np.ndarray:
        return np.where((bins >= 0) & prepared.is_ordered, calendar.dates[bins].clip(first, last), np.nan)

    table = pd.DataFrame({name: years(getattr(timing, name)) for name in ("changed_at", "earliest", "latest")})
    table["shape"] = pd.Series(timing.shape, dtype="str").replace("", None)
    # Without finer dates than the periods, an onset would only repeat `changed_at`.
    has_onset = calendar.is_finer | (timing.shape == "episode")
    for name in ("onset", "onset_low", "onset_high", "until"):
        table[name] = np.where(has_onset, years(getattr(timing, name)), np.nan)
    before = counts.cumsum(axis=1)[every, timing.changed_at - 1]
    table = table.assign(count_before=before, count_after=counts.sum(axis=1) - before)
    arrivals = _arrivals(prepared, uses, counts, estimates.change.clusters * prepared.is_ordered)
    return table.assign(units_before=estimates.units_before, units_after=estimates.units_after).join(arrivals)

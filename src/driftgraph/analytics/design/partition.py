"""A Partition: the texts cut into slices of time, periods or two groups, with their units of evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from driftgraph.analytics.design.calendar import Calendar, StudyPeriods
from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.grouping import Grouping
from driftgraph.analytics.design.slices import in_slices
from driftgraph.analytics.design.unit_choice import Segments, deciding_unit, for_ranking
from driftgraph.analytics.design.units import Units
from driftgraph.analytics.stats.grouped import group_of, total_in
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.periods import Period


@dataclass(kw_only=True)
class Partition:
    """Its parts are called periods in all that measures them, even where they are slices or `groups`."""

    units: Units
    calendar: Calendar
    unit: str  # what decides significance
    ranked_by: str  # what the score counts, which differs if those are few
    seed: int
    groups: Sequence[str] | None = None

    @property
    def is_ordered(self) -> bool:
        """Whether one part comes after the other. Of two groups, either may have a use of its own."""
        return self.groups is None


def _units(documents: Documents, grouping: Grouping, segments: Segments, unit: str, seed: int) -> Units:
    document, copy = segments.document, group_of(grouping.text, documents.period)
    return Units.from_segments(
        segments.firsts,
        len(documents.tokens),
        segments.cluster,
        documents.period[document],
        grouping.stratum[document],
        seed,
        copies=total_in(copy)[document],
        author=None if unit == segments.unit else grouping.clusters[0, document],
    )


def _as_given(documents: Documents, grouping: Grouping, starts: np.ndarray, steps: np.ndarray, seed: int) -> Partition:
    used, part = np.unique(np.r_[-1, documents.period], return_inverse=True)
    if len(used) < 3:
        raise TooLittleDataError("These texts lie in one period, and change needs two. Choose more of them.")
    parts = replace(documents, period=part[1:] - 1)
    segments = for_ranking(grouping, parts, needs_each_part=True)
    unit = deciding_unit(grouping, parts, segments.unit)
    units, study = (
        _units(parts, grouping, segments, unit, seed),
        StudyPeriods(starts, documents.period[segments.document]),
    )
    calendar = Calendar.of_dates(units, documents.dates[segments.document], steps[used[1:]], study)
    return Partition(units=units, calendar=calendar, unit=unit, ranked_by=segments.unit, seed=seed)


def _starts(periods: Sequence[Period]) -> np.ndarray:
    return np.array([period.start for period in periods], float)


def by_period(documents: Documents, grouping: Grouping, periods: Sequence[Period], seed: int) -> Partition:
    """Each document lies in one of `periods`, or in none (-1). Periods without texts are left out."""
    return _as_given(documents, grouping, _starts(periods), np.array([period.step for period in periods]), seed)


def by_date(
    documents: Documents, grouping: Grouping, periods: Sequence[Period], seed: int, shift: float = 0
) -> Partition:
    """The same documents in slices of their own dates. `periods` only say how the results are shown."""
    slices = in_slices(documents, shift)
    if slices.period.max() < 1:
        return by_period(documents, grouping, periods, seed)
    segments = for_ranking(grouping, slices, needs_each_part=False)
    unit = deciding_unit(grouping, documents, segments.unit)
    units, study = _units(slices, grouping, segments, unit, seed), documents.period[segments.document]
    sizes, dates = (np.bincount(slices.period + 1, documents.sizes * each)[1:] for each in (1, documents.dates))
    calendar = Calendar.of_dates(
        units, documents.dates[segments.document], dates / sizes, StudyPeriods(_starts(periods), study), True
    )
    return Partition(units=units, calendar=calendar, unit=unit, ranked_by=segments.unit, seed=seed)


def by_group(documents: Documents, grouping: Grouping, names: Sequence[str], seed: int) -> Partition:
    """Each document lies in group 0 or 1, or in none (-1). Time belongs in the grouping's strata."""
    undated, steps = replace(documents, dates=documents.period.astype(float)), np.arange(2)
    return replace(_as_given(undated, grouping, steps, steps, seed), groups=names)

"""A Partition: the texts cut into periods or into two groups, with the units of evidence of their comparison."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from driftgraph.analytics.design.calendar import Calendar
from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.grouping import Grouping
from driftgraph.analytics.design.unit_choice import deciding_unit, for_ranking
from driftgraph.analytics.design.units import Units
from driftgraph.analytics.stats.grouped import group_of, total_in
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.periods import Period


@dataclass(kw_only=True)
class Partition:
    """Its parts are called periods in all that measures them, even where they are `groups`."""

    units: Units
    calendar: Calendar
    unit: str  # what decides significance
    ranked_by: str  # what the score counts, which differs if those are few
    starts: np.ndarray  # [part], in years. NaN for a group
    seed: int
    groups: Sequence[str] | None = None

    @property
    def is_ordered(self) -> bool:
        """Whether one part comes after the other. Of two groups, either may have a use of its own."""
        return self.groups is None


def _partition(documents: Documents, grouping: Grouping, starts: np.ndarray, steps: np.ndarray, seed: int) -> Partition:
    segments = for_ranking(grouping, documents)
    unit = deciding_unit(grouping, documents, segments.unit)
    document = segments.document
    copy = group_of(grouping.text, documents.period)
    units = Units.from_segments(
        segments.firsts,
        len(documents.tokens),
        segments.cluster,
        documents.period[document],
        grouping.stratum[document],
        seed,
        copies=total_in(copy)[document],
        author=None if unit == segments.unit else grouping.clusters[0, document],
    )
    calendar = Calendar.of_dates(units, documents.dates[document], starts, steps)
    return Partition(units=units, calendar=calendar, unit=unit, ranked_by=segments.unit, starts=starts, seed=seed)


def by_period(documents: Documents, grouping: Grouping, periods: Sequence[Period], seed: int) -> Partition:
    """Each document lies in one of `periods`, or in none (-1). Periods without texts are left out."""
    used, part = np.unique(np.r_[-1, documents.period], return_inverse=True)
    if len(used) < 3:
        raise TooLittleDataError("These texts lie in one period, and change needs two. Choose more of them.")
    starts = np.array([periods[at].start for at in used[1:]], float)
    steps = np.array([periods[at].step for at in used[1:]])
    return _partition(replace(documents, period=part[1:] - 1), grouping, starts, steps, seed)


def by_group(documents: Documents, grouping: Grouping, names: Sequence[str], seed: int) -> Partition:
    """Each document lies in group 0 or 1, or in none (-1). Time belongs in the grouping's strata."""
    undated, steps = replace(documents, dates=documents.period.astype(float)), np.arange(2)
    return replace(_partition(undated, grouping, steps, steps, seed), starts=np.full(2, np.nan), groups=names)

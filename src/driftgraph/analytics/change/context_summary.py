"""For the words that are read first: their old and new use in a few words, and the earliest sure new use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.estimates import Estimates, PreparedPartition
from driftgraph.analytics.change.estimation.first_use import first_uses
from driftgraph.analytics.change.estimation.sampling import draw, side_rates
from driftgraph.analytics.change.filtering.use_filter import UseFilter
from driftgraph.analytics.change.showing import old_and_new_use

_USES_A_SIDE = 300
_FOLLOWING = 100  # uses after the earliest sure one, in case that is a lookalike


@dataclass(frozen=True)
class ContextSummary:
    old_use: str | None
    new_use: str | None
    first_use: int | None  # a place


def context_summaries(
    use_filter: UseFilter, prepared: PreparedPartition, uses: Sequence[np.ndarray], estimates: Estimates
) -> list[ContextSummary]:
    if not len(uses):
        return []
    units, split = prepared.units, estimates.change.split
    drawn = draw(uses, estimates.counts, side_rates(estimates.counts, split, _USES_A_SIDE), units, prepared.seed)
    earliest = first_uses(prepared, uses, estimates)
    following = [
        places[np.searchsorted(places, at) :][:_FOLLOWING] for places, at in zip(uses, earliest.clip(0), strict=True)
    ]
    filtered = use_filter.filter_each([np.union1d(*pair) for pair in zip(drawn.places, following, strict=True)])
    firsts = first_uses(prepared, [each.places[each.kept] for each in filtered], estimates)

    found = []
    for row, each in enumerate(filtered):
        sample = each[np.isin(each.places, drawn.places[row])]
        later = prepared.bin_at(sample.places) >= estimates.timing.changed_at[row]
        old_use, new_use = old_and_new_use(use_filter, sample[~later], sample[later])
        found.append(ContextSummary(old_use, new_use, int(firsts[row]) if firsts[row] >= 0 else None))
    return found

"""For the words that are read first: their old and new use in a few words, and the earliest sure new use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.drivers import drivers
from driftgraph.analytics.meaning.sampling import draw, side_rates
from driftgraph.analytics.meaning.showing import gist, group_of, weights_of
from driftgraph.analytics.meaning.sieve import Sieve
from driftgraph.analytics.usage.first_use import first_uses
from driftgraph.analytics.usage.measure import Estimates, Prepared

_USES_A_SIDE = 300
_FOLLOWING = 100  # uses after the earliest sure one, in case that is a lookalike


@dataclass(frozen=True)
class Portrait:
    old_use: str | None
    new_use: str | None
    first_use: int | None  # a place


def portraits(sieve: Sieve, prepared: Prepared, uses: Sequence[np.ndarray], estimates: Estimates) -> list[Portrait]:
    if not len(uses):
        return []
    units, split = prepared.units, estimates.change.split
    drawn = draw(uses, estimates.counts, side_rates(estimates.counts, split, _USES_A_SIDE), units, prepared.seed)
    earliest = first_uses(prepared, uses, estimates)
    following = [
        places[np.searchsorted(places, at) :][:_FOLLOWING] for places, at in zip(uses, earliest.clip(0), strict=True)
    ]
    sifted = sieve.sift_each([np.union1d(*pair) for pair in zip(drawn.places, following, strict=True)])
    firsts = first_uses(prepared, [each.places[each.kept] for each in sifted], estimates)

    found = []
    for row, each in enumerate(sifted):
        sample = each[np.isin(each.places, drawn.places[row])]
        later = units.period_of_segment[units.segment_at(sample.places)] >= split[row]
        old, new = (group_of(sieve, side.places, weights_of(side)) for side in (sample[~later], sample[later]))
        gists = (gist(sieve, drivers(own, other, sieve.frequency)) for own, other in ((old, new), (new, old)))
        found.append(Portrait(next(gists), next(gists), int(firsts[row]) if firsts[row] >= 0 else None))
    return found

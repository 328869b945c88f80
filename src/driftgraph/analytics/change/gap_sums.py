"""Words' uses -> the sums from which the gaps between two groups follow."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from driftgraph.analytics.change.estimation.cells import sum_by_segment
from driftgraph.analytics.change.estimation.estimates import PreparedPartition
from driftgraph.analytics.change.estimation.sampling import sample_uses
from driftgraph.analytics.change.estimation.vector_rows import weighted_sums
from driftgraph.analytics.change.gaps import FOLDS, FoldSums, Gaps, distances, gaps
from driftgraph.analytics.design.matching import GroupTiming
from driftgraph.analytics.stats.intervals import folds_of
from driftgraph.parallel import slices, thread_map

_FOLD_SUMS_A_BLOCK = 4000


def _fold_sums(
    prepared: PreparedPartition, uses: Sequence[np.ndarray], fold: np.ndarray, balance: np.ndarray, periods: int
) -> FoldSums:
    """Here the units' "periods" are 2 * period + group. `fold` and `balance` have a value for each segment."""
    tokens, units = prepared.tokens, prepared.units
    sample = sample_uses(tokens, uses, None, np.array(list(map(units.count, uses))), units, prepared.seed)
    segments = sum_by_segment(tokens, sample, len(uses), prepared.space, units)
    cell = units.cell_of_segment[segments.segment]
    side, stratum = units.period[cell], segments.word * units.strata + units.stratum[cell]

    # Both groups get the same mix of strata: a use weighs by the other group's share of its stratum.
    weight = segments.weight * balance[segments.segment]
    totals = np.bincount(2 * stratum + side % 2, weight, 2 * len(uses) * units.strata).reshape(-1, 2)
    weight *= 2 * totals[stratum, 1 - side % 2] / totals.sum(axis=1)[stratum].clip(1e-12)

    shape = len(uses), periods, 2, FOLDS
    row, rows = (segments.word * 2 * periods + side) * FOLDS + fold[segments.segment], int(np.prod(shape))
    vectors = weighted_sums(segments.sums, weight / segments.uses, row, rows)
    return FoldSums(vectors.reshape(*shape, -1), np.bincount(row, weight, rows).reshape(shape))


def measure_gaps(
    prepared: PreparedPartition, uses: Sequence[np.ndarray], timing: GroupTiming, document: np.ndarray
) -> Gaps:
    """`prepared` has two groups as its parts, and strata that nest in periods. `document` is that of each segment.

    No style is taken off: it is an estimate, whose noise would add to every word's gap.
    """
    units, deciding, periods = prepared.units, prepared.units.deciding, len(timing.middles)
    # Each group's clusters go to the folds in order of date, so that those of one period are in different folds.
    used, fold = units.cell_of_segment >= 0, np.zeros(len(document), np.int64)
    order = (units.period_of_segment * (np.ptp(timing.dates) + 1) + timing.dates[document])[used]
    fold[used] = folds_of(deciding.cluster[deciding.cell_of_segment[used]], order, FOLDS)

    period_of_cell = np.zeros(len(units.period) + 1, np.int64)
    period_of_cell[units.cell_of_segment] = timing.period[document]
    by_period = replace(prepared, units=replace(units, period=2 * period_of_cell[:-1] + units.period, authors=None))
    blocks, balance = slices(len(uses), max(1, _FOLD_SUMS_A_BLOCK // (2 * periods * FOLDS))), timing.balance[document]
    found = thread_map(lambda block: distances(_fold_sums(by_period, uses[block], fold, balance, periods)), blocks)
    return gaps(list(found), timing.middles)

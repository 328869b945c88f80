"""Words' uses -> the sums from which the gaps between two groups follow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from driftgraph.analytics.change.estimation.cells import sum_by_segment
from driftgraph.analytics.change.estimation.estimates import PreparedPartition
from driftgraph.analytics.change.estimation.sampling import sample_uses
from driftgraph.analytics.change.estimation.vector_rows import weighted_sums
from driftgraph.analytics.change.gaps import FOLDS, Distances, FoldSums, distances
from driftgraph.parallel import slices, thread_map

_FOLD_SUMS_A_BLOCK = 4000


@dataclass(frozen=True)
class Segments:
    """A value for each segment of the units."""

    period: np.ndarray
    fold: np.ndarray
    balance: np.ndarray  # a weight


def _fold_sums(prepared: PreparedPartition, uses: Sequence[np.ndarray], segments: Segments, periods: int) -> FoldSums:
    """Here the units' "periods" are 2 * period + group."""
    tokens, units = prepared.tokens, prepared.units
    sample = sample_uses(tokens, uses, None, np.array(list(map(units.count, uses))), units, prepared.seed)
    mentions = sum_by_segment(tokens, sample, len(uses), prepared.space, units)
    cell = units.cell_of_segment[mentions.segment]
    side, stratum = units.period[cell], mentions.word * units.strata + units.stratum[cell]

    # Both groups get the same mix of strata: a use weighs by the other group's share of its stratum.
    weight = mentions.weight * segments.balance[mentions.segment]
    totals = np.bincount(2 * stratum + side % 2, weight, 2 * len(uses) * units.strata).reshape(-1, 2)
    weight *= 2 * totals[stratum, 1 - side % 2] / totals.sum(axis=1)[stratum].clip(1e-12)

    shape = len(uses), periods, 2, FOLDS
    row, rows = (mentions.word * 2 * periods + side) * FOLDS + segments.fold[mentions.segment], int(np.prod(shape))
    vectors = weighted_sums(mentions.sums, weight / mentions.uses, row, rows)
    return FoldSums(vectors.reshape(*shape, -1), np.bincount(row, weight, rows).reshape(shape))


def gap_distances(
    prepared: PreparedPartition, uses: Sequence[np.ndarray], segments: Segments, periods: int
) -> list[Distances]:
    """`prepared` has two groups as its periods, and strata that nest in the segments' true periods.

    No style is taken off: it is an estimate, whose noise would add to every word's gap.
    """
    units = prepared.units
    period_of_cell = np.zeros(len(units.period) + 1, np.int64)
    period_of_cell[units.cell_of_segment] = segments.period
    by_period = replace(prepared, units=replace(units, period=2 * period_of_cell[:-1] + units.period, authors=None))
    blocks = slices(len(uses), max(1, _FOLD_SUMS_A_BLOCK // (2 * periods * FOLDS)))
    return list(thread_map(lambda block: distances(_fold_sums(by_period, uses[block], segments, periods)), blocks))

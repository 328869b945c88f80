"""Lists of places -> estimates of how, and when, their contexts changed.

`estimate_block` runs through sampling.py, cells.py, changepoint.py (with pairs.py), trajectory.py and timing.py.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from driftgraph.analytics.change.estimation.cells import Cells, gather_cells, sum_by_segment
from driftgraph.analytics.change.estimation.changepoint import Change, clusters_by_side, find_change
from driftgraph.analytics.change.estimation.constants import FLIPS, LEAST_AUTHORS, LEAST_CLUSTERS, LEAST_USES, MOST_USES
from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.estimation.partners import lost_partner
from driftgraph.analytics.change.estimation.sampling import sample_uses
from driftgraph.analytics.change.estimation.sides import Sides, compare_sides
from driftgraph.analytics.change.estimation.styles import Styles, styles
from driftgraph.analytics.change.estimation.timing import Timing, time_changes
from driftgraph.analytics.change.estimation.trajectory import Trajectory, trace
from driftgraph.analytics.design.partition import Partition
from driftgraph.analytics.stats.table import Table
from driftgraph.parallel import thread_map

_WORTH_EXPLAINING = 3  # z
_USES_A_BLOCK = 40_000
_FLOATS_A_BLOCK = 1 << 20  # in the arrays that grow with the square of the periods


@dataclass(kw_only=True)
class ContextModel:
    """How a corpus's uses become vectors, however its texts are partitioned."""

    tokens: np.ndarray
    space: ContextSpace
    least_uses: int = LEAST_USES  # on each side of a break, for a test
    unreadable: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # sorted places, never sampled


@dataclass(kw_only=True)
class PreparedPartition(Partition, ContextModel):
    """All that estimating needs, whatever the words."""

    styles: Styles


@dataclass
class Estimates(Table):
    """A row for each list of places. `estimates[rows]`, `concatenate` and `replaced` rearrange them."""

    counts: np.ndarray  # [word, period]: the uses with any weight, before sampling
    attested: np.ndarray  # the uses on the thinner side of the break over `least_uses`, and at most 1
    units_before: np.ndarray  # how many of the deciding clusters use the word on each side of the break
    units_after: np.ndarray
    length: np.ndarray  # the squared length of the mean context: high where the contexts are narrow
    lost_partner: np.ndarray  # the share of the change that is only one neighboring word becoming rarer
    change: Change  # ranks the words
    test: Change  # decides what is significant. The same as `change`, unless there are few authors
    trajectory: Trajectory
    timing: Timing
    sides: Sides

    @property
    def tested(self) -> np.ndarray:
        """Whether there is enough on both sides of a break for a p-value. With less there may still be a score."""
        return self.change.testable & (self.attested >= 1)

    @property
    def count_before(self) -> np.ndarray:
        return self.counts.cumsum(axis=1)[np.arange(len(self)), self.change.split - 1]

    @property
    def count_after(self) -> np.ndarray:
        return self.counts.sum(axis=1) - self.count_before


@dataclass
class Block:
    """The lists with the numbers `rows`: as many as are measured at once."""

    rows: np.ndarray
    uses: list[np.ndarray]
    weights: list[np.ndarray] | None = None  # from 0 to 1, for each place


@dataclass
class BlockEstimates:
    """A block's estimates, with the cells that they came from."""

    estimates: Estimates
    cells: Cells
    cosine_squared: np.ndarray


def prepare(partition: Partition, contexts: ContextModel) -> PreparedPartition:
    parts = (Partition, partition), (ContextModel, contexts)
    given = {each.name: getattr(part, each.name) for kind, part in parts for each in fields(kind)}
    found = styles(contexts.tokens, contexts.space, partition.units.deciding, partition.seed)
    return PreparedPartition(**given, styles=found)


def blocks(prepared: PreparedPartition, uses: Sequence[np.ndarray]) -> Iterator[Block]:
    periods, strata = prepared.units.periods, prepared.units.strata
    least = _USES_A_BLOCK * periods * (strata + periods + FLIPS) // _FLOATS_A_BLOCK
    cost = np.maximum(np.minimum([len(places) for places in uses], 4 * MOST_USES * periods), max(least, 40))
    for rows in np.split(np.arange(len(uses)), np.flatnonzero(np.diff(np.cumsum(cost) // _USES_A_BLOCK)) + 1):
        yield Block(rows, [uses[row] for row in rows])


def estimate_block(prepared: PreparedPartition, block: Block) -> BlockEstimates:
    tokens, units, calendar, seed = prepared.tokens, prepared.units, prepared.calendar, prepared.seed
    counted = block.uses
    if block.weights is not None:
        counted = [places[weights > 0] for places, weights in zip(block.uses, block.weights, strict=True)]
    counts = np.array([units.count(places) for places in counted])
    before, every = counts.cumsum(axis=1), np.arange(len(counts))
    thinner = np.minimum(before[:, :-1], before[:, -1:] - before[:, :-1])
    attested = thinner >= prepared.least_uses

    sample = sample_uses(tokens, block.uses, block.weights, counts, units, seed)
    if len(unreadable := prepared.unreadable):
        sample = sample[unreadable.take(np.searchsorted(unreadable, sample.place), mode="clip") != sample.place]
    segments = sum_by_segment(tokens, sample, len(counts), prepared.space, units)
    cells = gather_cells(segments, units, prepared.styles)
    change, direction = find_change(cells, units, calendar.steps, LEAST_CLUSTERS, attested, seed)
    test, deciding = change, cells
    if units.authors:
        deciding = gather_cells(segments, units.authors, prepared.styles)
        test, _ = find_change(deciding, units.authors, calendar.steps, LEAST_AUTHORS, attested, seed)

    trajectory, series = trace(segments, cells, direction, calendar)
    timing = time_changes(trajectory, series, calendar, change.split)
    at_split = np.minimum(thinner[every, change.split - 1] / prepared.least_uses, 1)
    early, late = (side[every, change.split - 1] for side in clusters_by_side(deciding, units.periods))
    lost = lost_partner(segments, cells, direction, prepared.space, change.z >= _WORTH_EXPLAINING)
    sides = compare_sides(cells, change.split)
    if units.strata > 1:
        sides = sides.at_most(change.distance + change.noise)
    if not prepared.is_ordered:
        trajectory.broadening = np.maximum(trajectory.broadening, 1 / trajectory.broadening)
        lost, sides = np.zeros(len(lost)), sides.wider_last()
    estimates = Estimates(counts, at_split, early, late, cells.length, lost, change, test, trajectory, timing, sides)
    return BlockEstimates(estimates, cells, direction.cosine_squared)


def estimate(prepared: PreparedPartition, uses: Sequence[np.ndarray]) -> Estimates:
    """Measure each list of sorted places: a word's uses, a phrase's, or any part of those. A list may be empty.

    Places outside the units' periods are passed over. A list's estimates do not depend on the other lists.
    """
    if not len(uses):
        return estimate(prepared, [np.empty(0, np.int64)])[:0]
    parts = thread_map(lambda block: estimate_block(prepared, block).estimates, blocks(prepared, uses))
    return Estimates.concatenate(list(parts))

"""Lists of places -> estimates of how, and when, their contexts changed.

`estimate_block` runs through sampling.py, cells.py, changepoint.py (with pairs.py), trajectory.py and timing.py.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from driftgraph.analytics.change.estimation.cells import Cells, SegmentSums, gather_cells, sum_by_segment
from driftgraph.analytics.change.estimation.changepoint import Change, find_change
from driftgraph.analytics.change.estimation.constants import FLIPS, LEAST_AUTHORS, LEAST_CLUSTERS, LEAST_USES, MOST_USES
from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.estimation.partners import lost_partner
from driftgraph.analytics.change.estimation.sampling import sample_uses
from driftgraph.analytics.change.estimation.sides import Sides, compare_sides
from driftgraph.analytics.change.estimation.styles import Styles, styles
from driftgraph.analytics.change.estimation.timing import Timing, time_changes
from driftgraph.analytics.change.estimation.trajectory import Trajectory, trace
from driftgraph.analytics.design.partition import Partition
from driftgraph.analytics.design.units import Units
from driftgraph.analytics.stats.grouped import tally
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

    def bin_at(self, places: np.ndarray) -> np.ndarray:
        """The calendar's bin of each place, or -1."""
        return self.calendar.bin_of_segment[self.units.segment_at(places)]


@dataclass
class Estimates(Table):
    """A row for each list of places. `estimates[rows]`, `concatenate` and `replaced` rearrange them."""

    counts: np.ndarray  # [word, period]: the uses with any weight, before sampling
    attested: np.ndarray  # the uses on the thinner side of the break over `least_uses`, and at most 1
    units_before: np.ndarray  # how many of the deciding clusters use the word on each side of `changed_at`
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
    def counts_by_side(self) -> np.ndarray:
        """[word, side]: the uses in the parts before the break, and in those after it."""
        before = self.counts.cumsum(axis=1)[np.arange(len(self)), self.change.split - 1]
        return np.column_stack([before, self.counts.sum(axis=1) - before])


@dataclass
class Block:
    """The lists with the numbers `rows`: as many as are measured at once."""

    rows: np.ndarray
    uses: list[np.ndarray]
    weights: list[np.ndarray] | None = None  # from 0 to 1, for each place


@dataclass
class BlockEstimates:
    """A block's estimates, with the sums that they came from."""

    estimates: Estimates
    segments: SegmentSums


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


def counts_of(units: Units, block: Block) -> np.ndarray:
    counted = block.uses
    if block.weights is not None:
        counted = [places[weights > 0] for places, weights in zip(block.uses, block.weights, strict=True)]
    return np.array([units.count(places) for places in counted])


def sum_sample(prepared: PreparedPartition, block: Block, counts: np.ndarray) -> SegmentSums:
    """Sample the block's uses, and add up their vectors. `counts` is [word, period]."""
    sample = sample_uses(prepared.tokens, block.uses, block.weights, counts, prepared.units, prepared.seed)
    if len(unreadable := prepared.unreadable):
        sample = sample[unreadable.take(np.searchsorted(unreadable, sample.place), mode="clip") != sample.place]
    return sum_by_segment(prepared.tokens, sample, len(counts), prepared.space, prepared.units)


def _clusters_by_side(segments: SegmentSums, cells: Cells, is_later: np.ndarray) -> np.ndarray:
    """[side, word]: how many clusters use each word there. `is_later` has a value for each row of `segments`."""
    word = cells.word_of_cluster
    has_uses = tally(cells.cluster[cells.of_segment_sum], is_later, None, (len(word), 2)) > 0
    return np.array([np.bincount(word[side], minlength=segments.words) for side in has_uses.T])


def estimate_block(prepared: PreparedPartition, block: Block) -> BlockEstimates:
    units, calendar, seed = prepared.units, prepared.calendar, prepared.seed
    counts = counts_of(units, block)
    before, every = counts.cumsum(axis=1), np.arange(len(counts))
    thinner = np.minimum(before[:, :-1], before[:, -1:] - before[:, :-1])
    attested = thinner >= prepared.least_uses

    segments = sum_sample(prepared, block, counts)
    cells = gather_cells(segments, units, prepared.styles)
    change, direction = find_change(cells, units, calendar.steps, LEAST_CLUSTERS, attested, seed)
    test, deciding = change, cells
    if units.authors:
        deciding = gather_cells(segments, units.authors, prepared.styles)
        test, _ = find_change(deciding, units.authors, calendar.steps, LEAST_AUTHORS, attested, seed)

    trajectory, series = trace(segments, cells, direction, calendar)
    timing = time_changes(series, calendar, change.split)
    at_split = np.minimum(thinner[every, change.split - 1] / prepared.least_uses, 1)
    is_later = calendar.bin_of_segment[segments.segment] >= timing.changed_at[segments.word]
    early, late = _clusters_by_side(segments, deciding, is_later)
    lost = lost_partner(segments, cells, direction, prepared.space, change.z >= _WORTH_EXPLAINING)
    sides = compare_sides(cells, change.split)
    if units.strata > 1:
        sides = sides.at_most(change.distance + change.noise)
    if not prepared.is_ordered:
        trajectory.broadening = np.maximum(trajectory.broadening, 1 / trajectory.broadening)
        lost, sides = np.zeros(len(lost)), sides.wider_last()
    estimates = Estimates(counts, at_split, early, late, cells.length, lost, change, test, trajectory, timing, sides)
    return BlockEstimates(estimates, segments)


def estimate(prepared: PreparedPartition, uses: Sequence[np.ndarray]) -> Estimates:
    """Measure each list of sorted places: a word's uses, a phrase's, or any part of those. A list may be empty.

    Places outside the units' periods are passed over. A list's estimates do not depend on the other lists.
    """
    if not len(uses):
        return estimate(prepared, [np.empty(0, np.int64)])[:0]
    parts = thread_map(lambda block: estimate_block(prepared, block).estimates, blocks(prepared, uses))
    return Estimates.concatenate(list(parts))

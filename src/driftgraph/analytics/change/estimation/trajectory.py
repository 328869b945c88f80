"""Where each period, and each finer bin of time, lies along the direction of a word's change."""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.cells import Cells, SegmentSums
from driftgraph.analytics.change.estimation.changepoint import Direction
from driftgraph.analytics.change.estimation.constants import SPREAD_FLOOR
from driftgraph.analytics.change.estimation.vector_rows import dots
from driftgraph.analytics.design.calendar import Calendar
from driftgraph.analytics.stats.grouped import run_starts, tally
from driftgraph.analytics.stats.intervals import BORROWED_CLUSTERS
from driftgraph.analytics.stats.table import Table


@dataclass
class Trajectory(Table):
    position: np.ndarray  # [word, period], low for the old use and high for the new; NaN without uses
    error: np.ndarray  # [word, period]: its standard error
    broadening: np.ndarray  # the variance of positions after the change over that before


@dataclass
class Series:
    """Positions in the calendar's bins, as [word, bin]. A bin without uses has no weight and no precision."""

    position: np.ndarray
    weight: np.ndarray
    precision: np.ndarray


@dataclass
class _Summary:
    mean: np.ndarray
    variance: np.ndarray  # of a row with weight 1
    weight: np.ndarray


def _summarize(
    word: np.ndarray, group: np.ndarray, weights: np.ndarray, position: np.ndarray, shape: tuple[int, int]
) -> _Summary:
    weight = tally(word, group, weights, shape)
    weight = np.where(weight > 0, weight, np.nan)
    mean = tally(word, group, weights * position, shape) / weight
    squares = (weights * (position - mean[word, group])) ** 2
    return _Summary(mean, tally(word, group, squares, shape) / weight, weight)


def _cell_positions(cells: Cells, direction: Direction) -> np.ndarray:
    """Each cell's residual along the direction of the other clusters."""
    along = dots(cells.residuals, direction.others, cells.cluster) / direction.length[cells.word] / cells.weight

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(cells.word, cells.weight * values, cells.words)[cells.word]

    # A late stratum's mean holds more of the change than an early one's. Centering took that off; put it back.
    rise = total(direction.factor * along) / total(direction.factor**2).clip(1e-12)
    lateness = direction.trend - direction.factor
    return along + rise * (lateness - total(lateness) / total(np.ones(len(along))))


def _segment_positions(segments: SegmentSums, cells: Cells, direction: Direction, of_cells: np.ndarray) -> np.ndarray:
    """A cell's documents lie around the cell's own position."""
    row = cells.of_segment_sum
    own = dots(segments.sums, direction.others, cells.cluster[row]) / direction.length[segments.word] / segments.uses
    return own + (of_cells - np.bincount(row, cells.share * own, len(of_cells)))[row]


def trace(segments: SegmentSums, cells: Cells, direction: Direction, calendar: Calendar) -> tuple[Trajectory, Series]:
    position, shape = _cell_positions(cells, direction), (cells.words, len(calendar.steps))
    by_period = _summarize(cells.word, cells.period, cells.weight, position, shape)
    clusters = tally(cells.word, cells.period, run_starts(cells.cluster, cells.period), shape)

    # A period with few clusters borrows the spread of the others.
    known_weight = np.nansum(by_period.weight, axis=1, keepdims=True).clip(1e-12)
    usual = np.nansum(by_period.variance * by_period.weight, axis=1, keepdims=True) / known_weight
    variance = (by_period.variance * clusters + BORROWED_CLUSTERS * usual) / (clusters - 1 + BORROWED_CLUSTERS)
    variance = variance.clip(1e-12)

    # Broadening is about single uses, which an author's mean would hide.
    own, row = _segment_positions(segments, cells, direction, position), cells.of_segment_sum
    later = (direction.factor > 0).astype(int)[row]
    sides = np.nan_to_num(_summarize(segments.word, later, segments.weight, own, (cells.words, 2)).variance)
    broadening = (sides[:, 1] + SPREAD_FLOOR) / (sides[:, 0] + SPREAD_FLOOR)

    bins, shape = calendar.bin_of_segment[segments.segment], (cells.words, len(calendar.starts))
    weights = cells.share * cells.weight[row]
    weight = tally(segments.word, bins, weights, shape).astype(float)
    means = tally(segments.word, bins, weights * own, shape) / weight.clip(1e-12)
    series = Series(means, weight, np.nan_to_num(weight / variance[:, calendar.period]))
    return Trajectory(by_period.mean, np.sqrt(variance / by_period.weight), broadening), series

"""Where each of the study's periods, and each bin of time, lies along the direction of a word's change."""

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


def _spread(word: np.ndarray, group: np.ndarray, summary: _Summary, is_new_cluster: np.ndarray) -> np.ndarray:
    """[word, group]: the variance of a row with weight 1. A group with few clusters borrows that of the others."""
    clusters = tally(word, group, is_new_cluster, summary.weight.shape)
    known_weight = np.nansum(summary.weight, axis=1, keepdims=True).clip(1e-12)
    usual = np.nansum(summary.variance * summary.weight, axis=1, keepdims=True) / known_weight
    variance = (summary.variance * clusters + BORROWED_CLUSTERS * usual) / (clusters - 1 + BORROWED_CLUSTERS)
    return variance.clip(1e-12)


def _by_study_period(
    segments: SegmentSums, cells: Cells, calendar: Calendar, weights: np.ndarray, own: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each period's position and its standard error, from one position for each cluster that has text in it."""
    periods = calendar.study_periods
    keys = cells.cluster[cells.of_segment_sum] * periods + calendar.study_period_of_segment[segments.segment]
    keys, row = np.unique(keys, return_inverse=True)
    word, period, weight = cells.word_of_cluster[keys // periods], keys % periods, np.bincount(row, weights)
    summary = _summarize(word, period, weight, np.bincount(row, weights * own) / weight, (cells.words, periods))
    return summary.mean, np.sqrt(_spread(word, period, summary, np.ones(len(word))) / summary.weight)


def trace(segments: SegmentSums, cells: Cells, direction: Direction, calendar: Calendar) -> tuple[Trajectory, Series]:
    position = _cell_positions(cells, direction)
    by_part = _summarize(cells.word, cells.period, cells.weight, position, (cells.words, len(calendar.steps)))
    variance = _spread(cells.word, cells.period, by_part, run_starts(cells.cluster, cells.period))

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
    return Trajectory(*_by_study_period(segments, cells, calendar, weights, own), broadening), series

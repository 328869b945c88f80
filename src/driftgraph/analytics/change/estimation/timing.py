"""When a change came, and in what shape: curves fitted to the positions along its direction.

Each curve g is fitted by weighted least squares, as position = a + b g. Its *gain* is the chi-squared that it
explains, (Σ w g y)² / Σ w g² with g and y centered, which is twice a log likelihood ratio.
"""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.constants import (
    AFTERMATH,
    BETTER_DATE,
    BETTER_SHAPE,
    BREAK_INTERVAL,
    BURST_ECHO,
    BURST_PULL,
    BURST_SPAN,
    BURST_TEXT,
    LEAST_SHOWN,
    LONGEST_EPISODE,
    SLOW_SPAN,
)
from driftgraph.analytics.change.estimation.trajectory import Series
from driftgraph.analytics.design.calendar import Calendar
from driftgraph.analytics.stats.table import Table
from driftgraph.simd import kernel

SHAPES = np.array(["", "abrupt", "gradual", "episode"])
_NONE, _ABRUPT, _GRADUAL, _EPISODE = range(4)


@dataclass
class Timing(Table):
    """Dates are the numbers of the calendar's bins."""

    changed_at: np.ndarray  # the first after the step that fits best
    earliest: np.ndarray  # its 95% interval
    latest: np.ndarray
    shape: np.ndarray  # one of SHAPES; "" with too few dates to tell
    onset: np.ndarray  # the first date of the new use, of a gradual change or of an episode
    onset_low: np.ndarray  # its 95% interval
    onset_high: np.ndarray
    until: np.ndarray  # the last date of an episode, or that at which a gradual change was complete; else -1
    shown: np.ndarray  # the share of a step that the break between parts shows. It is 1 if the step lies at the break


@dataclass
class _Fits:
    """The best curve of one family from each bin on, as [word, bin]: its gain and its last bin."""

    gain: np.ndarray
    last: np.ndarray

    def best(self) -> np.ndarray:
        return self.gain.max(axis=1)


def _centered(position: np.ndarray, precision: np.ndarray) -> np.ndarray:
    total = precision.sum(axis=1, keepdims=True).clip(1e-12)
    return position - (precision * position).sum(axis=1, keepdims=True) / total


def _step_gains(y: np.ndarray, precision: np.ndarray) -> np.ndarray:
    """[word, point]: the gain of a step up at that point. It is -inf at the first, which has nothing before it."""
    after, rise = (values[:, ::-1].cumsum(axis=1)[:, ::-1] for values in (precision, precision * y))
    spread = after * (1 - after / after[:, :1].clip(1e-12))
    return np.where(spread > 1e-9 * after[:, :1], rise.clip(0) ** 2 / spread.clip(1e-12), -np.inf)


def _misfit(y: np.ndarray, precision: np.ndarray, gain: np.ndarray) -> np.ndarray:
    """The chi-squared left over for each degree of freedom, and at least 1. Intervals widen by it."""
    left = (precision * y**2).sum(axis=1) - gain.clip(0)
    return (left / ((precision > 0).sum(axis=1) - 2).clip(1)).clip(1)


def _interval(gains: np.ndarray, misfit: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last points whose gain is near the best, widened to hold the `chosen` one."""
    near = gains >= (gains.max(axis=1) - BREAK_INTERVAL * misfit)[:, None]
    near &= np.isfinite(gains)
    near[np.arange(len(chosen)), chosen] = True
    return near.argmax(axis=1), near.shape[1] - 1 - near[:, ::-1].argmax(axis=1)


@kernel
def _fit_ramps(y: np.ndarray, w: np.ndarray, time: np.ndarray, gain: np.ndarray, last: np.ndarray) -> None:
    """A ramp is 0 before bin `first`, rises with time from the bin before that one, and is level from bin `end` on."""
    for word in range(len(y)):
        total = 0.0
        for at in range(len(time)):
            total += w[word, at]
        before = before_y = 0.0
        for first in range(1, len(time)):
            before += w[word, first - 1]
            before_y += w[word, first - 1] * y[word, first - 1]
            if w[word, first] == 0 or before == 0:
                continue
            after, after_y, g, gg, gy = total - before, -before_y, 0.0, 0.0, 0.0
            for end in range(first, len(time)):
                top = time[end] - time[first - 1]
                rise = gy + top * after_y
                spread = gg + top**2 * after - (g + top * after) ** 2 / total
                if rise > 0 and spread > 1e-9 * total and rise**2 > gain[word, first] * spread:
                    gain[word, first], last[word, first] = rise**2 / spread, end
                weight, weighted = w[word, end], w[word, end] * y[word, end]
                g, gg, gy = g + weight * top, gg + weight * top**2, gy + weighted * top
                after, after_y = after - weight, after_y - weighted


@kernel
def _fit_windows(
    y: np.ndarray, w: np.ndarray, text: np.ndarray, start: int, stop: int, gain: np.ndarray, last: np.ndarray
) -> None:
    """A window is 1 on a run of the bins from `start` to before `stop`, and 0 on both sides, which must have uses."""
    for word in range(len(y)):
        total = before = 0.0
        for at in range(y.shape[1]):
            total += w[word, at]
        for first in range(1, stop):
            before += w[word, first - 1]
            if first < start or w[word, first] == 0:
                continue
            inside = rise = size = 0.0
            for end in range(first, stop):
                size += text[end]
                if size > LONGEST_EPISODE:
                    break
                inside += w[word, end]
                rise += w[word, end] * y[word, end]
                spread = inside * (1 - inside / total)
                enclosed = min(before, inside, total - before - inside) > 1e-9 * total
                if enclosed and rise**2 > gain[word, first] * spread:
                    gain[word, first], last[word, first] = rise**2 / spread, end


@kernel
def _find_bursts(
    pull: np.ndarray, text: np.ndarray, room: np.ndarray, start: int, stop: int, gain: np.ndarray, last: np.ndarray
) -> None:
    """The shortest run of bins from each on that holds BURST_PULL of `pull` in at most `room` of the text."""
    for word in range(len(pull)):
        for first in range(start, stop):
            held = size = 0.0
            for end in range(first, stop):
                held, size = held + pull[word, end], size + text[end]
                if size > room[word] or pull[word, first] <= 0:
                    break
                if held >= BURST_PULL:
                    gain[word, first], last[word, first] = held / size, end
                    break


def _empty_fits(y: np.ndarray) -> _Fits:
    return _Fits(np.zeros(y.shape), np.zeros(y.shape, np.int64))


def _level(series: Series, inside: np.ndarray) -> np.ndarray:
    weight = series.weight * inside
    return (weight * series.position).sum(axis=1) / weight.sum(axis=1).clip(1e-12)


def _bursts(series: Series, calendar: Calendar, split: np.ndarray, start: int, stop: int) -> _Fits:
    """Short stretches that hold most of the uses by which one side of the break differs from the other."""
    found, later = _empty_fits(series.position), calendar.period >= split[:, None]
    bins, every = np.arange(len(calendar.starts)), np.arange(len(split))
    for is_later, side in enumerate((~later, later)):
        usual, fits = _level(series, ~side), _empty_fits(series.position)
        pull = series.weight * side * (series.position - usual[:, None])
        pull /= np.where(pull.sum(axis=1) == 0, np.inf, pull.sum(axis=1))[:, None]
        room = np.minimum(BURST_TEXT * (side @ calendar.text), BURST_SPAN)
        _find_bursts(pull, calendar.text, room, start, stop, fits.gain, fits.last)

        # If the uses beyond the burst are many and like it, then a lasting use was only frequent for a while.
        first = fits.gain.argmax(axis=1)[:, None]
        last = fits.last[every, first[:, 0]][:, None]
        beyond = bins > last if is_later else bins < first
        inside, level = (bins >= first) & (bins <= last), _level(series, beyond)
        few = (series.weight * beyond).sum(axis=1) <= BURST_ECHO * (series.weight * inside).sum(axis=1)
        passing = (fits.best() > 0) & (few | (abs(level - usual) < abs(level - _level(series, inside))))
        found.gain[passing], found.last[passing] = fits.gain[passing], fits.last[passing]
    return found


def _best_step(steps: np.ndarray, calendar: Calendar, split: np.ndarray) -> np.ndarray:
    """The best bin in the two parts at the break. Where the word has no uses for a while, that of its next use.

    The start of a period goes before a date that fits no clearly better, so that the date agrees with the charts.
    """
    beside = (calendar.period == split[:, None]) | (calendar.period == split[:, None] - 1)
    gains = np.where(beside, steps + BETTER_DATE * (calendar.opens_period & (steps > 0)), -np.inf)
    best = gains.shape[1] - 1 - gains[:, ::-1].argmax(axis=1)
    return np.where(gains.max(axis=1) > 0, best, np.searchsorted(calendar.period, split))


def _share_shown(series: Series, calendar: Calendar, split: np.ndarray, changed_at: np.ndarray) -> np.ndarray:
    """The uses between the step and the break lie on the wrong side, and pull its mean toward the other's."""
    is_new = series.weight * (np.arange(len(calendar.starts)) >= changed_at[:, None])
    later = calendar.period >= split[:, None]
    before, after = (
        (is_new * side).sum(axis=1) / (series.weight * side).sum(axis=1).clip(1e-12) for side in (~later, later)
    )
    return (after - before).clip(LEAST_SHOWN, 1)


def time_changes(series: Series, calendar: Calendar, split: np.ndarray) -> Timing:
    """`split` is the first part after each word's best break."""
    every, y = np.arange(len(split)), _centered(series.position, series.precision)

    # 1. The date of the step, and its interval. Given periods are compared as they are.
    steps = _step_gains(y, series.precision)
    step = _best_step(steps, calendar, split)
    changed_at = step if calendar.is_searched else np.searchsorted(calendar.period, split)
    allowed = np.where(calendar.is_searched | (np.diff(calendar.period, prepend=0) > 0), steps, -np.inf)
    earliest, latest = _interval(allowed, _misfit(y, series.precision, steps.max(axis=1)), changed_at)

    # 2. Two more families of curves.
    elapsed = calendar.text.cumsum()
    start, stop = int((elapsed < AFTERMATH).sum()) + 1, int((elapsed <= 1 - AFTERMATH).sum())
    ramps, windows = _empty_fits(y), _empty_fits(y)
    _fit_ramps(y, series.precision, calendar.starts, ramps.gain, ramps.last)
    _fit_windows(y, series.precision, calendar.text, start, stop, windows.gain, windows.last)
    bursts = _bursts(series, calendar, split, start, stop)
    misfit = _misfit(y, series.precision, np.maximum(ramps.best(), windows.best()))

    # 3. The shape. A step is the simplest, so the others must fit clearly better; a line from end to end need not.
    step_gain, ramp, margin = steps.max(axis=1).clip(0), ramps.gain.argmax(axis=1), BETTER_SHAPE * misfit
    time = _centered(np.broadcast_to(calendar.starts, y.shape), series.precision)
    line_gain = (series.precision * time * y).sum(axis=1).clip(0) ** 2
    line_gain /= (series.precision * time**2).sum(axis=1).clip(1e-12)
    slow = ramps.last[every, ramp] - ramp > max(1, len(calendar.starts) * min(1 / len(calendar.steps), SLOW_SPAN))
    ramped = ramps.best() - step_gain > margin
    returned, burst = windows.best() - ramps.best() > margin, bursts.best() > 0
    shape = np.select(
        [(series.weight > 0).sum(axis=1) < 3, returned | burst, (ramped & slow) | (line_gain > step_gain)],
        [_NONE, _EPISODE, _GRADUAL],
        _ABRUPT,
    )

    # 4. The onset is where the chosen curve begins.
    cases = [(shape == _EPISODE) & returned, shape == _EPISODE, (shape == _GRADUAL) | ramped]
    rivals = np.select([case[:, None] for case in cases], [windows.gain, -np.inf, ramps.gain], steps)
    rivals[np.isneginf(steps)] = -np.inf
    onset = np.select(cases, [windows.gain.argmax(axis=1), bursts.gain.argmax(axis=1), ramp], step)
    until = np.select(cases, [fits.last[every, onset] for fits in (windows, bursts, ramps)], onset)
    low, high = _interval(rivals, misfit, onset)
    until = np.where(np.isin(shape, (_GRADUAL, _EPISODE)), until, -1)
    shown = np.where(shape == _ABRUPT, _share_shown(series, calendar, split, changed_at), 1)
    return Timing(changed_at, earliest, latest, SHAPES[shape], onset, low, high, until, shown)

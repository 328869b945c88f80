from itertools import combinations_with_replacement

import numpy as np
import pytest

from driftgraph.analytics.change.estimation import timing
from driftgraph.analytics.change.estimation.estimates import estimate
from driftgraph.analytics.design.calendar import Calendar, StudyPeriods


def literal_gain(curve, y, w):
    """The weighted sum of squares that a regression on the curve explains, and its slope."""
    slope, level = np.polyfit(curve, y, 1, w=np.sqrt(w))
    return w @ y**2 - w @ (y - level - slope * curve) ** 2, slope


@pytest.mark.parametrize("seed", range(3))
def test_each_familys_gains_are_those_of_plain_regressions(seed):
    rng = np.random.default_rng(seed)
    w, time = rng.uniform(1, 5, 12), np.cumsum(rng.uniform(1, 3, 12))
    y = rng.normal(size=12) + np.arange(12) / 6
    y -= np.average(y, weights=w)
    ramps, windows = np.zeros((2, 12))
    for first, last in combinations_with_replacement(range(1, 12), 2):
        gain, slope = literal_gain(np.clip(time, time[first - 1], time[last]), y, w)
        ramps[first] = max(ramps[first], gain * (slope > 0))
        if last < 11 and last - first < 8:
            gain, _ = literal_gain(1.0 * (time >= time[first]) * (time <= time[last]), y, w)
            windows[first] = max(windows[first], gain)
    steps = [gain * (slope > 0) for gain, slope in (literal_gain(1.0 * (time >= at), y, w) for at in time[1:])]

    found, last = np.zeros((2, 1, 12)), np.zeros((1, 12), np.int64)
    timing._fit_ramps(y[None], w[None], time, found[0], last)
    timing._fit_windows(y[None], w[None], np.full(12, 1 / 16), 1, 11, found[1], last)
    np.testing.assert_allclose(found[:, 0], [ramps, windows], atol=1e-8)
    np.testing.assert_allclose(timing._step_gains(y[None], w[None])[0, 1:], steps, atol=1e-8)


@pytest.mark.parametrize(
    ("shape", "share", "onset", "until"),
    [
        ("abrupt", lambda year: 0.7 * (year >= 1934), 1934, None),
        ("gradual", lambda year: 0.9 * np.clip((year - 1914) / 30, 0, 1), 1915, 1944),
        ("episode", lambda year: 0.9 * ((year >= 1938) & (year <= 1949)), 1938, 1949),
    ],
)
def test_the_shape_and_onset_are_read_from_the_finer_dates(world, prepared, shape, share, onset, until):
    rng = np.random.default_rng(0)
    found = estimate(prepared, [world.word(rng, share(world.year), 0.6) for _ in range(40)]).timing
    assert np.mean(found.shape == shape) >= 0.85
    assert 1900 + np.median(found.onset) == pytest.approx(onset, abs=2 * (shape == "gradual"))
    assert until is None or 1900 + np.median(found.until) == pytest.approx(until, abs=2 * (shape == "gradual"))


def test_a_new_use_that_lies_nearly_all_in_one_year_is_an_episode(world, prepared):
    rng = np.random.default_rng(0)
    old = (world.topic == 0) & (rng.random(len(world.topic)) < np.where(world.year < 1940, 0.1, 0.003))
    found = estimate(prepared, [world.places(old | ((world.topic == 1) & (world.year == 1943)))]).timing
    assert (found.shape[0], 1900 + found.onset[0], 1900 + found.until[0]) == ("episode", 1943, 1943)


def test_bins_are_as_fine_as_the_dates_and_nest_in_periods(world):
    units, steps = world.units(), np.arange(6)
    assert not Calendar.of_dates(
        units, 1.0 * units.period_of_segment, steps, StudyPeriods(steps, world.period)
    ).is_finer
    daily = 2000 + (np.arange(360) + 0.5) / 60
    monthly = Calendar.of_dates(units, daily, steps, StudyPeriods(2000.0 + steps, world.period))
    np.testing.assert_allclose(monthly.starts, 2000 + np.arange(72) / 12)
    np.testing.assert_array_equal(monthly.period[monthly.bin_of_segment], world.period)


@pytest.mark.parametrize("year", [1907, 1923, 1930, 1954])
def test_a_search_dates_a_step_inside_a_part_and_its_interval_covers(world, year):
    rng, searched = np.random.default_rng(year), world.prepared(is_searched=True)
    found = estimate(searched, [world.word(rng, 0.6 * (world.year >= year), 0.6) for _ in range(100)]).timing
    changed_at, earliest, latest = (
        searched.calendar.dates[at] for at in (found.changed_at, found.earliest, found.latest)
    )
    assert np.mean(changed_at == year) >= 0.8
    assert np.mean((earliest <= year) & (year <= latest)) >= 0.93 and np.median(latest - earliest) <= 2


def test_given_periods_are_compared_as_they_are(world, prepared):
    rng = np.random.default_rng(0)
    found = estimate(prepared, [world.word(rng, 0.7 * (world.year >= 1932), 0.6) for _ in range(20)]).timing
    assert set(prepared.calendar.dates[found.changed_at]) == {1930} and 1900 + np.median(found.onset) == 1932

import itertools

import numpy as np
import pytest

from driftgraph.analytics.change.estimation.constants import SHARED_LENGTH
from driftgraph.analytics.change.gaps import FOLDS, FoldSums, distances, gaps
from driftgraph.analytics.design.matching import balancing_weights, strata_in_time

WIDTH, DATES = 24, np.arange(5.0)
USUAL, ONE_WAY = np.eye(WIDTH)[:2] * 0.5


def simulate(rng, means, words, authors):
    """`means` is [period, group, dimension]. Each author has a style in all words, and a liking for each."""
    shape = words, len(means), 2, FOLDS
    present = np.arange(FOLDS) % (FOLDS // 2) < authors
    present = np.array([present & (np.arange(FOLDS) < FOLDS // 2), present & (np.arange(FOLDS) >= FOLDS // 2)])
    weights = (1 + rng.poisson(rng.lognormal(2, 0.7, shape))) * present
    noise = rng.normal(0, 0.2, (*shape, WIDTH)) / np.sqrt(weights.clip(1))[..., None]
    noise += rng.normal(0, 0.02, (FOLDS, WIDTH)) + rng.normal(0, 0.03, (words, 1, 1, FOLDS, WIDTH))
    return FoldSums((means[:, :, None] + noise) * weights[..., None], weights.astype(float))


def moving(first, second):
    return USUAL + np.array([first, second]).T[..., None] * ONE_WAY


def test_a_gap_is_the_literal_sum_over_pairs_of_folds():
    sums = simulate(np.random.default_rng(0), moving([0.0], [1.0]), 1, 4)
    vectors, weights = sums.vectors[0, 0], sums.weights[0, 0]

    def product(one, other, without=None):
        pairs = [pair for pair in itertools.permutations(range(FOLDS), 2) if without not in pair]
        total = sum(vectors[one, i] @ vectors[other, j] for i, j in pairs)
        return total / sum(weights[one, i] * weights[other, j] for i, j in pairs)

    scale = product(0, 0) + product(1, 1) + 2 * SHARED_LENGTH
    for replicate, without in ((0, None), (3, 2)):
        expected = product(0, 0, without) + product(1, 1, without) - 2 * product(0, 1, without)
        assert distances(sums).gap[0, 0, replicate] == pytest.approx(expected / scale)


@pytest.mark.parametrize(("words", "authors"), [(1, 3), (1, 8), (20, 4)])
@pytest.mark.parametrize("growth", [0, 0.3])
def test_intervals_of_gaps_and_their_slope_cover(growth, words, authors):
    rng, means = np.random.default_rng(1), moving(growth * DATES, 0 * DATES)
    truth = ((means[:, 0] - means[:, 1]) ** 2).sum(axis=1) / (2 * ((means**2).sum(axis=2).mean() + SHARED_LENGTH))
    slope, found = (
        np.polyfit(DATES, truth, 1)[0],
        [gaps([distances(simulate(rng, means, words, authors))], DATES) for _ in range(100)],
    )
    assert np.mean([(each.by_period.low <= truth) & (truth <= each.by_period.high) for each in found]) >= 0.9
    assert np.mean([each.slope.low <= slope <= each.slope.high for each in found]) >= 0.9
    assert np.mean([each.slope.low > 0 for each in found]) >= (0.8 if growth and authors > 3 else 0)


@pytest.mark.parametrize(
    ("first", "second", "sign"),
    [
        ([0, 1, 1, 1, 1], [0, 0, 0, 1, 1], 1),
        ([0, 0, 0, 0, 0], [0, 0, 1, 1, 1], -1),
        ([0, 0, 1, 1, 1], [0, 0, 1, 1, 1], 0),
    ],
)
def test_the_group_that_moves_first_or_alone_leads(first, second, sign):
    lead = gaps([distances(simulate(np.random.default_rng(2), moving(first, second), 5, 8))], DATES).lead
    assert int(lead.low[0] > 0) - int(lead.high[0] < 0) == sign


def test_two_sources_give_no_gap():
    found = gaps([distances(simulate(np.random.default_rng(0), moving(DATES, DATES), 1, 2))], DATES)
    assert np.isnan([*found.by_period.value, *found.slope.value, *found.lead.low]).all()


def test_a_period_is_cut_into_years_only_where_the_groups_dates_differ():
    rng, year = np.random.default_rng(0), np.repeat(np.arange(20), 60)
    period, each = year // 10, np.arange(len(year))
    side = (rng.random(len(year)) < np.where(year < 15, 0.25, 0.75)).astype(int)
    timing = strata_in_time(side, period, year, each, np.ones(len(year)))
    assert [len(set(timing.stratum[period == at])) for at in (0, 1)] == [1, 10] and not timing.alternates
    assert strata_in_time(year % 2, period, year, each, np.ones(len(year))).alternates
    assert not strata_in_time(year % 2, period, year, year, np.ones(len(year))).alternates  # one author a year


def test_balancing_gives_both_groups_the_same_dates():
    rng, year = np.random.default_rng(0), np.repeat(np.arange(10), 60)
    side, sizes = (rng.random(600) < 0.4 + year / 50).astype(int), rng.integers(100, 900, 600)
    weights = sizes * balancing_weights(side, 0 * year, year, sizes)
    first, second = (np.average(year[side == each], weights=weights[side == each]) for each in (0, 1))
    assert first == pytest.approx(second)

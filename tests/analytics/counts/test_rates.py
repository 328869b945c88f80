from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from driftgraph.analytics.counts.association import log_likelihood
from driftgraph.analytics.counts.rates import Counts, bursts, clustered_rates, slopes
from driftgraph.analytics.stats.significance import q_values


def table(seed, slope=0.0, clusters=24, confined=False, words=600, clumping=0.5):
    """Rare and common words, which each cluster and each cell likes in its own measure."""
    rng = np.random.default_rng(seed)
    cluster, x = np.repeat(np.arange(clusters), 10), np.tile(np.arange(10.0), clusters)
    if confined:  # each writes at one time
        x = cluster * 10 / clusters
    stratum, size = (rng.random(len(x)) < 0.2 + x / 20).astype(int), rng.lognormal(8 + x / 10, 0.5)
    rate = np.geomspace(1e-4, 1e-2, words) * np.exp(slope * x + stratum)[:, None]
    liking = rng.gamma(2, 1 / 2, (clusters, words))[cluster] * rng.gamma(clumping, 1 / clumping, rate.shape)
    return Counts(rng.poisson(size[:, None] * rate * liking).astype("f4"), size, x, stratum, cluster)


def test_a_slope_is_that_of_poisson_regression():
    counts = table(0, 0.1, words=5)
    design = np.column_stack([counts.x, counts.stratum, np.ones(len(counts.x))])
    for word, slope in enumerate(slopes(counts).slope.value):
        fit = sm.GLM(counts.counts[:, word], design, sm.families.Poisson(), exposure=counts.size).fit()
        assert slope == pytest.approx(fit.params[0], abs=2e-3)


@pytest.mark.parametrize(("clusters", "confined"), [(8, False), (32, False), (10, True), (32, True)])
@pytest.mark.parametrize("slope", [0, 0.15, -0.15])
def test_intervals_of_slopes_cover(slope, clusters, confined):
    found = slopes(table(1, slope, clusters, confined)).slope
    assert 0.9 <= np.mean((found.low <= slope) & (slope <= found.high)) < 0.995


@pytest.mark.parametrize("confined", [False, True])
def test_nothing_is_found_where_nothing_moves(confined):
    tables = [table(seed, confined=confined, clumping=0.1) for seed in range(10)]
    found = [min(q_values(p).min() for p in (slopes(each).p, bursts(each, 3).p)) <= 0.05 for each in tables]
    assert sum(found) <= 1


def test_a_burst_is_found_and_dated_unless_it_is_one_clusters():
    counts = table(2, words=50, clumping=5)
    counts.counts[counts.x == 4, -1] *= 10
    counts.counts[(counts.x == 4) & (counts.cluster == 0), -2] += 100_000
    found = bursts(counts, 3)
    assert (found.first[-1], found.last[-1]) == (4, 4) and found.p[-1] < 0.05 and 7 < found.ratio[-1] < 14
    assert found.p[-2] > 0.5


def test_a_word_seen_only_at_the_end_has_a_finite_rising_slope():
    counts = table(3, words=3)
    counts.counts[counts.x < 9] = 0
    found = slopes(counts)
    low, value, high = found.slope.low, found.slope.value, found.slope.high
    assert ((low >= 0) & (low < value) & (value < high) & (high < 50)).all()
    assert (low > 0).tolist() == (found.p <= 0.05).tolist() == [False, True, True]  # the first has a handful of uses


def test_intervals_of_rates_cover_words_that_come_in_clumps():
    rng, part, covered = np.random.default_rng(0), np.repeat(np.arange(10), 30), []
    for _ in range(60):
        size = rng.lognormal(8, 0.5, len(part))
        found = clustered_rates(rng.poisson(size * 1e-3 * rng.gamma(0.3, 1 / 0.3, len(part))), size, part, 10)
        covered.append((found.low <= 1e-3) & (found.high >= 1e-3))
    assert 0.9 <= np.mean(covered) < 0.995


def test_log_likelihood_is_the_g_test():
    from scipy.stats import chi2_contingency

    expected = chi2_contingency([[3, 97], [200, 800]], correction=False, lambda_="log-likelihood").statistic
    assert log_likelihood(np.array([3]), 100, 200, 1000)[0] == pytest.approx(-expected)


@pytest.mark.parametrize("seed", range(6))
def test_an_interval_leaves_out_zero_exactly_when_its_test_does(seed):
    counts = table(seed, 0.03 * seed, clusters=6 + 4 * seed, confined=seed % 2)
    large = (counts.cluster == 0) * 30 * (seed % 3) + 1  # one source may hold most of the text
    found = slopes(replace(counts, counts=counts.counts * large[:, None].astype("f4"), size=counts.size * large))
    assert (((found.slope.low > 0) | (found.slope.high < 0)) == (found.p <= 0.05)).all()
    assert ((found.slope.low < found.slope.value) & (found.slope.value < found.slope.high)).all()


@pytest.mark.parametrize("slope", [0, 0.03, 0.15])
def test_intervals_cover_where_one_source_holds_half_of_the_text(slope):
    counts = table(4, slope, clumping=2)
    large = np.where(counts.cluster == 0, 24, 1)
    found = slopes(replace(counts, counts=counts.counts * large[:, None].astype("f4"), size=counts.size * large)).slope
    assert np.mean((found.low <= slope) & (slope <= found.high)) >= 0.9

import numpy as np
import pytest
from scipy import stats

from driftgraph.analytics.stats.intervals import clustered_means, folds_of, margin, student_tail
from driftgraph.analytics.stats.significance import q_values


@pytest.mark.parametrize("freedom", [1, 1.5, 2, 5, 31, 100])
def test_students_t_is_scipys(freedom):
    t = np.array([0, 0.5, 2, 5, 12])
    np.testing.assert_allclose(student_tail(t, freedom), 2 * stats.t.sf(t, freedom), rtol=2e-3)
    assert margin(1, [freedom])[0] == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-3)


def test_q_values_are_scipys_and_pass_over_what_was_not_tested():
    p = np.random.default_rng(0).random(200) ** 3
    q = q_values(np.r_[np.nan, p])
    assert np.isnan(q[0])
    np.testing.assert_allclose(q[1:], stats.false_discovery_control(p))


@pytest.mark.parametrize("clusters", [1, 2, 5, 40])
def test_intervals_of_means_cover_with_few_and_uneven_clusters(clusters):
    rng, covered = np.random.default_rng(clusters), []
    part = np.repeat([0, 1, 2], [clusters, 6, 6])
    for _ in range(300):
        found = clustered_means(rng.standard_t(5, len(part)) + part, rng.lognormal(0, 0.7, len(part)), part, 3)
        covered.append(found.low[0] <= 0 <= found.high[0])
    assert 0.9 <= np.mean(covered) < 0.995


def test_a_fold_holds_whole_clusters():
    cluster = np.random.default_rng(0).integers(50, size=500)
    fold = folds_of(cluster, np.arange(500.0), 8)
    assert len(set(zip(cluster, fold, strict=True))) == 50 and set(fold) == set(range(8))

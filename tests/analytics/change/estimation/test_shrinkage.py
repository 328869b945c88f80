import numpy as np

from driftgraph.analytics.change.estimation.shrinkage import corrected_weights


def test_a_noisy_link_is_shrunk_and_a_precise_one_is_not():
    rng = np.random.default_rng(0)
    distance = np.r_[0.5, 0.5, -3, np.nan, rng.normal(0.05, 0.01, 500)].astype(np.float32)
    noise = np.r_[0.002, 1, 1, np.nan, np.full(500, 0.01)].astype(np.float32)
    weight, high = corrected_weights(distance, noise, np.ones(504, int))
    np.testing.assert_allclose(weight[:4], [0.5, 0.95, 0.95, 0.95], atol=0.06)
    assert ((weight > 0) & (weight <= high) & (high <= 1)).all()


def test_a_lag_without_any_estimate_is_like_the_nearest_that_has_some():
    distance = np.r_[np.full(50, 0.2), np.full(50, 0.01), np.full(50, np.nan)].astype(np.float32)
    weight, _ = corrected_weights(distance, np.full(150, 0.002, np.float32), np.repeat([1, 2, 3], 50))
    np.testing.assert_allclose(weight[100:], 0.99, atol=0.003)

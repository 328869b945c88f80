import numpy as np

from driftgraph.analytics.usage.shrinkage import corrected_weights


def test_a_noisy_link_is_shrunk_and_a_precise_one_is_not():
    rng = np.random.default_rng(0)
    distance = np.r_[0.5, 0.5, -3, np.nan, rng.normal(0.05, 0.01, 500)].astype(np.float32)
    noise = np.r_[0.002, 1, 1, np.nan, np.full(500, 0.01)].astype(np.float32)
    weight, high = corrected_weights(distance, noise, np.ones(504, int))
    np.testing.assert_allclose(weight[:4], [0.5, 0.95, 0.95, 0.95], atol=0.06)
    assert ((weight > 0) & (weight <= high) & (high <= 1)).all()

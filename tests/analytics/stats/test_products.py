import itertools

import numpy as np
import pytest

from driftgraph.analytics.stats.intervals import leave_one_out
from driftgraph.analytics.stats.products import Pairs


def test_the_mean_product_is_the_literal_one_over_pairs_of_different_units():
    rng = np.random.default_rng(0)
    x, w, unit, side = rng.normal(size=(30, 4)), rng.random(30), rng.integers(6, size=30), rng.integers(2, size=30)

    def literal(one, other, without=None):
        pairs = [
            (i, j)
            for i, j in itertools.product(range(30), repeat=2)
            if (side[i], side[j]) == (one, other) and unit[i] != unit[j] and without not in (unit[i], unit[j])
        ]
        return np.average([x[i] @ x[j] for i, j in pairs], weights=[w[i] * w[j] for i, j in pairs])

    member = (side == np.arange(2)[:, None, None]) * (unit == np.arange(6)[:, None]) * w  # [side, unit, row]
    sums, weights = member @ x, member.sum(axis=2)
    by_unit = Pairs.among(sums.swapaxes(0, 1), weights.T)
    by_side = Pairs.among(sums.sum(axis=1), weights.sum(axis=1))
    found = by_side.without(Pairs(by_unit.products.sum(axis=0), by_unit.weights.sum(axis=0))).mean
    assert found == pytest.approx(np.array([[literal(one, other) for other in (0, 1)] for one in (0, 1)]))

    across, kept = Pairs.between(sums[0], weights[0], sums[1], weights[1]), leave_one_out(6)
    replicates = across.only(~np.eye(6, dtype=bool)).pooled(kept, kept).mean
    assert replicates == pytest.approx([literal(0, 1, without) for without in (None, *range(6))])


def test_one_unit_has_no_mean_product():
    x = np.ones((1, 3))
    assert np.isnan(Pairs.among(x, np.ones(1)).without(Pairs.within_sets(np.array([3]), np.ones(1))).mean).all()

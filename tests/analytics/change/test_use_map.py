import numpy as np
import pytest

from driftgraph.analytics.change.use_map import laid_out


@pytest.mark.parametrize("seed", range(5))
def test_two_senses_part_on_the_map_although_each_use_is_mostly_noise(seed):
    rng = np.random.default_rng(seed)
    sense = rng.integers(2, size=300)
    vectors = rng.normal(size=(300, 64))
    vectors[:, 0] += 4 * sense
    x = laid_out(vectors)[:, 0]
    right = ((x > x.mean()) == sense).mean()
    assert max(right, 1 - right) > 0.9


def test_the_map_does_not_depend_on_the_order_of_the_uses():
    rng = np.random.default_rng(0)
    vectors, order = rng.normal(size=(60, 8)), rng.permutation(60)
    assert np.allclose(abs(laid_out(vectors)[order]), abs(laid_out(vectors[order])))

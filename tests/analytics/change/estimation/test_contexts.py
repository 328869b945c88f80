import numpy as np

from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.simd import padded_rows


def test_a_use_is_the_weighted_mean_of_its_sentences_nearest_words():
    rng = np.random.default_rng(0)
    vectors = padded_rows(21, 16)
    vectors[1:] = rng.normal(size=(20, 16))
    tokens = np.r_[rng.integers(20, size=30), -1, rng.integers(20, size=4), -1].astype(np.int32)
    space, places = ContextSpace(np.r_[1:21, 0].astype(np.int32), vectors), np.flatnonzero(tokens >= 0)
    embedded = space.sum_uses(space.rows_around(tokens, places), np.arange(len(places)), len(places))
    for place, found in zip(places, embedded, strict=True):
        near = [at for at in places if 0 < abs(at - place) <= 8 and (at < 30) == (place < 30)]
        summed = sum(space.vectors[tokens[at] + 1] / np.sqrt(abs(at - place)) for at in near)
        np.testing.assert_allclose(found, summed / np.linalg.norm(summed), atol=1e-5)

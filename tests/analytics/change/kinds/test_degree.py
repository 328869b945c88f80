import itertools
from types import SimpleNamespace

import numpy as np
import pytest

from driftgraph.analytics.change.estimation.sides import Sides, compare_sides
from driftgraph.analytics.change.estimation.vector_rows import full_rows
from driftgraph.analytics.change.kinds.degree import cosine_distance, degree

WIDTH = 32


def sides_of(vectors, weight, later):
    """For arrays [word, cell], in which each cell is a cluster."""
    words, size = weight.shape
    residuals = full_rows((vectors * weight[:, :, None]).reshape(-1, WIDTH))
    word = np.repeat(np.arange(words), size)
    cells = SimpleNamespace(
        words=words,
        word=word,
        bounds=np.arange(words + 1) * size,
        cluster=np.arange(weight.size),
        period=np.tile(later, words).astype(int),
        stratum=0 * word,
        weight=weight.ravel(),
        residuals=residuals,
        means=full_rows(np.zeros((words, WIDTH))),
    )
    return compare_sides(cells, np.ones(words, int))


def drawn(rng, words, cells, new_share):
    """Old uses scatter around one axis. Of the later ones, `new_share` scatter around another."""
    later = np.arange(cells) >= cells // 2
    axis = (later & (rng.random((words, cells)) < new_share)).astype(int)
    vectors = 0.35 * np.eye(WIDTH)[axis] + rng.normal(size=(words, cells, WIDTH)) / np.sqrt(WIDTH)
    return vectors, rng.uniform(0.5, 2, (words, cells)), later


def expected(new_share):
    length = 0.35**2
    products = length * np.array([1, new_share**2 + (1 - new_share) ** 2, 1 - new_share])
    return Sides(*(np.full((1, 9), product) for product in products))


def test_the_products_are_weighted_means_over_pairs_of_different_cells():
    vectors, weight, later = drawn(np.random.default_rng(0), 1, 20, 0.5)
    found = sides_of(vectors, weight, later)

    def mean(first, second, left_out):
        pairs = [
            (a, b)
            for a, b in itertools.permutations(range(20), 2)
            if (later[a], later[b]) == (first, second) and left_out not in (a % 8, b % 8)
        ]
        products = [vectors[0, a] @ vectors[0, b] for a, b in pairs]
        return np.average(products, weights=[weight[0, a] * weight[0, b] for a, b in pairs])

    for products, first, second in ((found.old, 0, 0), (found.new, 1, 1), (found.across, 0, 1)):
        assert products[0] == pytest.approx([mean(first, second, fold) for fold in range(-1, 8)], abs=1e-5)


def test_noise_adds_nothing_to_the_cosine_distance():
    assert cosine_distance(sides_of(*drawn(np.random.default_rng(1), 300, 200, 0))).mean() == pytest.approx(0, abs=0.01)


def test_the_degree_grows_with_the_share_of_a_new_sense():
    values = [degree(expected(share)).value[0] for share in (0, 0.1, 0.3, 0.6, 1)]
    assert values == sorted(set(values)) and values[0] > 0 and values[-1] <= 1


@pytest.mark.parametrize(("cells", "new_share"), [(60, 0.5), (300, 0), (300, 0.3)])
def test_the_degrees_interval_covers_the_truth(cells, new_share):
    found, truth = (
        degree(sides_of(*drawn(np.random.default_rng(2), 400, cells, new_share))),
        degree(expected(new_share)),
    )
    assert ((found.low <= truth.value) & (truth.value <= found.high)).mean() >= 0.9
    assert np.median(found.high - found.low) < 20 / np.sqrt(cells) / 5


def test_a_side_with_one_unit_has_a_degree_that_could_be_any():
    vectors, weight, _ = drawn(np.random.default_rng(3), 1, 20, 0)
    found = degree(sides_of(vectors, weight, np.arange(20) >= 19))
    assert found.low[0] == 0 < found.value[0] < found.high[0] == 1

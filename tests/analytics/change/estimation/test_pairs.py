from itertools import permutations

import numpy as np
import pytest

from driftgraph.analytics.change.estimation.cells import SegmentSums, gather_cells
from driftgraph.analytics.change.estimation.changepoint import find_change, shapes_of
from driftgraph.analytics.change.estimation.links import measure_links
from driftgraph.analytics.change.estimation.pairs import Contrasts, mean_squared_cosine, pair_sums
from driftgraph.analytics.change.estimation.styles import Styles
from driftgraph.analytics.change.estimation.vector_rows import full_rows
from driftgraph.analytics.design.units import Units
from driftgraph.simd import padded_rows

STEPS = np.arange(4)


def random_cells(seed, strata=2):
    """One word in 60 documents by 15 authors, who cross periods and strata."""
    rng, every = np.random.default_rng(seed), np.arange(60)
    units = Units.from_segments(every, 60, rng.integers(15, size=60), every % 4, rng.integers(strata, size=60), 0)
    sums = full_rows(rng.normal(size=(60, 16)) + (every % 4 >= 2)[:, None])
    mentions = SegmentSums(1, 0 * every, every, np.ones(60), rng.uniform(1, 3, 60), sums, None)
    return gather_cells(mentions, units, Styles(padded_rows(1, 16), 0 * every, np.empty(0))), units


def literal_factors(cells, shape):
    h = shape[cells.period]
    return h - np.array([np.average(h, weights=cells.weight * (cells.stratum == each)) for each in cells.stratum])


def by_cluster(cells, values):
    return np.array([values[cells.cluster == cluster].sum(axis=0) for cluster in np.unique(cells.cluster)])


def over_pairs(values):
    return sum(np.dot(one, other) for one, other in permutations(values, 2))


@pytest.mark.parametrize("seed", range(3))
def test_the_sums_run_over_pairs_of_different_clusters(seed):
    cells, _ = random_cells(seed)
    shapes, signs = shapes_of(STEPS), np.random.default_rng(seed).integers(1 << 30, size=15)
    found = pair_sums(cells, Contrasts.centered(cells, shapes, 2), np.array([0.1]), signs, 2)
    for at, shape in enumerate(shapes.T):
        factor = literal_factors(cells, shape)
        d = by_cluster(cells, factor[:, None] * cells.residuals)
        unshrunk = by_cluster(cells, (factor / np.sqrt(1 - cells.leverage))[:, None] * cells.residuals)
        assert found.statistic[0, at] == pytest.approx(over_pairs(d) + (d**2).sum() - (unshrunk**2).sum(), abs=0.05)
        assert found.scale[0, at] == pytest.approx(over_pairs(by_cluster(cells, factor**2 * cells.weight)))
        assert found.deviation[0, at] ** 2 == pytest.approx(0.2 * over_pairs((unshrunk**2).sum(axis=1)), rel=1e-4)
        for draw in (1, 2):
            sign = np.where(signs[: len(d)] >> draw & 1, -1, 1)[:, None]
            assert found.flipped[0, at, draw - 1] == pytest.approx(over_pairs(sign * unshrunk), abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_min_leave_one_out_is_the_lowest_with_one_cluster_left_out(seed):
    cells, units = random_cells(seed)
    change, direction = find_change(cells, units, STEPS, 3, np.ones((1, 3), bool), 0)
    factor = direction.factor
    d, q = by_cluster(cells, factor[:, None] * cells.residuals), by_cluster(cells, factor**2 * cells.weight)
    for_centering = change.distance[0] * over_pairs(q) - over_pairs(d)
    left_out = [(over_pairs(np.delete(d, c, 0)) + for_centering) / over_pairs(np.delete(q, c)) for c in range(len(d))]
    assert change.split[0] == 2
    assert change.min_leave_one_out[0] == pytest.approx(min(left_out), rel=1e-4)
    assert change.clusters_after[0] == len(set(cells.cluster[cells.period >= 2]))


def test_a_link_is_the_distance_of_two_means_without_any_clusters_product_with_itself():
    cells, _ = random_cells(0, strata=1)

    def mean_product(s, t):
        pairs = [(i, j) for i in np.flatnonzero(cells.period == s) for j in np.flatnonzero(cells.period == t)]
        pairs = [(i, j) for i, j in pairs if cells.cluster[i] != cells.cluster[j]]
        products = sum(cells.residuals[i] @ cells.residuals[j] for i, j in pairs)
        return products / sum(cells.weight[i] * cells.weight[j] for i, j in pairs)

    links = measure_links(cells, cells.period, mean_squared_cosine(cells), np.ones((1, 4), bool), np.array([7]))
    ends = zip(links.earlier, links.later, strict=True)
    literal = [mean_product(s, s) + mean_product(t, t) - 2 * mean_product(s, t) for s, t in ends]
    assert links.word.tolist() == [7] * 6
    np.testing.assert_allclose(links.distance * 2 * (cells.length + 0.05), literal, atol=1e-3)

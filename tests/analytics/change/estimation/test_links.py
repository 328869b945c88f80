"""Simulations of the corrected TISS links where texts are compared within strata."""

import numpy as np
import pytest

from driftgraph.analytics.change.estimation.cells import gather_cells
from driftgraph.analytics.change.estimation.constants import SHARED_LENGTH
from driftgraph.analytics.change.estimation.estimates import Block, estimate_block
from driftgraph.analytics.change.estimation.links import measure_links
from driftgraph.analytics.change.estimation.pairs import mean_squared_cosine

WORDS = 150


def squared_distances(world, prepared, uses):
    """[word, earlier period, later period]"""
    segments = estimate_block(prepared, Block(np.arange(len(uses)), uses, None)).segments
    cells, present = gather_cells(segments, prepared.units, prepared.styles), np.ones((len(uses), 6), bool)
    links = measure_links(cells, cells.period, mean_squared_cosine(cells), present, np.arange(len(uses)))
    table = np.zeros((len(uses), 6, 6))
    table[links.word, links.earlier, links.later] = links.distance
    return table * 2 * (cells.length.clip(0) + SHARED_LENGTH)[:, None, None]


def words(world, rng, genre, new_share):
    """Each genre has a topic of its own for a fifth of the uses. From 1930, `new_share` of them are on a new topic."""
    new = new_share * (world.year >= 1930)
    share = np.select(
        [world.topic == 0, world.topic == 1, world.topic == 2 + genre[world.document]], [0.8 - new, new, 0.2]
    )
    return [world.places(rng.random(len(share)) < 0.3 * share) for _ in range(WORDS)]


def genres(world, rng, count):
    """They follow each other in time, and overlap."""
    return (
        np.rint((count - 1) * (world.years - 1900) / 60 + rng.normal(0, 0.1 * count, len(world.years)))
        .clip(0, count - 1)
        .astype(int)
    )


@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize("documents_an_author", [1, 6])
@pytest.mark.parametrize("new_share", [0, 0.6])
def test_a_link_within_shifting_strata_is_as_long_as_where_there_are_none(world, count, documents_an_author, new_share):
    rng, author = np.random.default_rng(0), np.arange(len(world.years)) // documents_an_author
    genre = genres(world, rng, count)
    truth = squared_distances(world, world.prepared(), words(world, rng, 0 * genre, new_share))[:, :3, 3:].mean()
    found = squared_distances(world, world.prepared(cluster=author, stratum=genre), words(world, rng, genre, new_share))
    assert found[:, :3, 3:].mean() == pytest.approx(truth, rel=0.04, abs=0.001)
    assert found[:, 0, 5].mean() == pytest.approx(truth, rel=0.04, abs=0.003)
    assert [found[:, 0, 2].mean(), found[:, 3, 5].mean()] == pytest.approx([0, 0], abs=0.002)


def test_periods_that_share_no_stratum_have_no_estimate(world):
    rng, genre = np.random.default_rng(0), (world.years >= 1930).astype(int)
    found = squared_distances(world, world.prepared(stratum=genre), words(world, rng, genre, 0.6)[:10])
    assert np.isnan(found[:, :3, 3:]).all() and np.isfinite(found[:, 0, 2]).all()

import numpy as np
import pytest
import simulation
from scipy.stats import hypergeom

from driftgraph.analytics.change.turnover import turnover
from driftgraph.analytics.stats.significance import hypergeometric_cdf

WORLD = simulation.world()


def listed(chosen, **grouping):
    units, uses = WORLD.units(**grouping), [WORLD.places(each) for each in chosen]
    found = turnover(uses, np.array([units.count(places) for places in uses]), units)
    return sorted(zip(found.row.tolist(), found.new.tolist(), found.period.tolist(), strict=True))


def test_new_and_vanished_words_are_dated_and_none_is_both():
    used, year = WORLD.topic == 0, WORLD.year
    found = listed([used & (year >= 1940), used, used & (year < 1920), used & (year >= 1910) & (year < 1930)])
    assert found == [(0, True, 4), (2, False, 2), (3, False, 3)]


@pytest.mark.parametrize("seed", range(3))
def test_words_of_a_few_random_documents_are_not_listed(seed):
    rng = np.random.default_rng(seed)
    bursty = [np.isin(WORLD.document, rng.choice(360, 7)) & (WORLD.topic == 0) for _ in range(300)]
    assert listed(bursty) == []


def test_one_authors_word_is_not_new_when_authors_count():
    late, author = [(WORLD.topic == 0) & (WORLD.document >= 330)], np.arange(360) // 30
    assert listed(late) == [(0, True, 5)]
    assert listed(late, author=author) == listed(late, cluster=author) == []


def test_a_word_of_a_new_genre_is_not_new_within_genres():
    genre = (np.arange(360) >= 240) & (np.arange(360) % 2 == 0)
    of_genre = [(WORLD.topic == 0) & genre[WORLD.document]]
    assert listed(of_genre) == [(0, True, 4)]
    assert listed(of_genre, stratum=genre.astype(int)) == []


def test_the_hypergeometric_sum_is_scipys():
    rng = np.random.default_rng(0)
    marked, others = rng.integers(0, 3000, 500) // rng.integers(1, 200, 500), rng.integers(1, 5000, 500)
    drawn = rng.integers(1, marked + others + 1)
    most = np.minimum(rng.integers(0, 30, 500), drawn)
    expected = hypergeom.cdf(most, marked + others, marked, drawn)
    np.testing.assert_allclose(hypergeometric_cdf(most, marked, others, drawn), expected, rtol=1e-8, atol=1e-300)

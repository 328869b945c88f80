import numpy as np
import pytest
import simulation

from driftgraph.analytics.change.estimation.constants import MOST_USES
from driftgraph.analytics.change.estimation.sampling import sample_uses


def sample(world, uses, weights=None, seed=0):
    units = world.units()
    return sample_uses(world.tokens, uses, weights, np.array([units.count(places) for places in uses]), units, seed)


def by_period(world, found):
    return np.bincount(world.period[found.segment], minlength=world.period.max() + 1)


@pytest.mark.parametrize("step", [1, 3, 11])
def test_even_the_commonest_word_gets_a_full_sample_in_every_period(world, step):
    places = np.flatnonzero(world.tokens >= 0)[::step]
    np.testing.assert_allclose(by_period(world, sample(world, [places])), MOST_USES, rtol=0.08)


def test_a_thin_period_gets_its_full_sample_beside_thick_ones(world):
    places = np.flatnonzero(world.tokens >= 0)
    places = places[(places > world.firsts[60]) | (places % 5 == 0)]
    assert by_period(world, sample(world, [places]))[0] == pytest.approx(MOST_USES, rel=0.1)


def test_a_rare_word_keeps_each_distinct_context_that_has_weight_once():
    world = simulation.world(documents=10)
    world.sentences[::7] = world.sentences[0]
    places = world.places(np.arange(len(world.topic)) % 3 == 0)
    weights = (np.arange(len(places)) % 5 > 0) / 2
    found = sample(world, [places, places], [weights, weights])

    def contexts(places):
        return [tuple(world.tokens[place - 3 : place + 4]) for place in places]

    for word in (0, 1):
        assert sorted(contexts(found.place[found.word == word])) == sorted(set(contexts(places[weights > 0])))
    assert set(found.weight) == {0.5}


def test_the_copy_that_is_kept_is_as_likely_late_as_early():
    world = simulation.world(periods=2, documents=10, sentences=5)
    world.sentences[:] = world.sentences[0]
    kept = sum(by_period(world, sample(world, [world.places(world.topic >= 0)], seed=seed)) for seed in range(200))
    assert kept.sum() == 200 and 75 < kept[0] < 125

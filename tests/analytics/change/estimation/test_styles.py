import numpy as np
import simulation

from driftgraph.analytics.change.estimation.estimates import estimate
from driftgraph.analytics.change.estimation.styles import styles

FILLER = simulation.VOCABULARY - 1


def style_step(world):
    return np.diff(styles(world.tokens, world.space, world.units(), 0).of_periods, axis=0)[0]


def mean_use(world, places):
    space = world.space
    return space.sum_uses(space.rows_around(world.tokens, places), 0 * places, 1)[0] / len(places)


def test_a_style_is_the_mean_shift_of_all_words_and_makes_no_change():
    world, rng = simulation.world(periods=2), np.random.default_rng(0)
    filled = (rng.random(world.sentences.shape) < 0.1) & (world.sentences >= 0) & (world.year >= 1910)[:, None]
    world.sentences[filled] = FILLER
    shifts = []
    for word in range(0, 320, 2):
        places = np.flatnonzero(world.tokens == word)
        late = places >= world.firsts[60]
        shifts.append(mean_use(world, places[late]) - mean_use(world, places[~late]))
    literal = np.mean(shifts, axis=0)
    assert np.linalg.norm(style_step(world) - literal) < 0.2 * np.linalg.norm(literal)
    found = estimate(world.prepared(), [world.word(rng, rate=0.5) for _ in range(20)])
    assert found.change.distance.mean() < 0.1 * literal @ literal


def test_writing_more_about_a_topic_is_no_style():
    world = simulation.world(periods=2)
    moved = (world.year >= 1910) & (np.arange(len(world.topic)) % 3 == 0)
    world.sentences[moved, :-1] %= simulation.WORDS_A_TOPIC
    places = np.flatnonzero(world.tokens >= 0)
    late = places >= world.firsts[60]
    raw = mean_use(world, places[late]) - mean_use(world, places[~late])
    assert np.linalg.norm(style_step(world)) < 0.2 * np.linalg.norm(raw)

import numpy as np
import pytest
import simulation

from driftgraph.analytics.change.estimation.estimates import estimate
from driftgraph.analytics.change.estimation.verdict import Reference


@pytest.fixture(scope="module")
def world():
    """Tests must not change it."""
    return simulation.world()


@pytest.fixture(scope="module")
def prepared(world):
    return world.prepared()


@pytest.fixture(scope="module")
def unchanged(world, prepared):
    rng = np.random.default_rng(0)
    return estimate(prepared, [world.word(rng, rate=rate) for rate in rng.uniform(0.03, 0.3, 400)])


@pytest.fixture(scope="module")
def ordinary(unchanged):
    return Reference.of(unchanged, np.ones(len(unchanged)))

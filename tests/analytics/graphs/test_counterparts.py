import numpy as np
from scipy.stats import ortho_group

from driftgraph.analytics.graphs.counterparts import counterparts


def test_a_renamed_word_fits_and_one_without_a_counterpart_gets_none():
    rng, core = np.random.default_rng(0), np.arange(300)
    # All vectors lean one way, as trained ones do, so that every raw cosine is high.
    here = rng.normal(size=(500, 80)) + 2
    there = (here + 0.5 * rng.normal(size=here.shape)) @ ortho_group.rvs(80, random_state=0)
    there[499] = there[400]
    eligible = np.r_[:400, 402:500]

    renamed = counterparts(400, 1000, here, core, there, core, eligible)
    assert renamed.row[renamed.fits].tolist() == [499] and renamed.row[0] == 499
    without = counterparts(401, 1000, here, core, there, core, eligible)
    assert not without.fits.any() and without.similarity[0] < 0.45
    assert sorted(without.row) == eligible.tolist()

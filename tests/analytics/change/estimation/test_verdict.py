from dataclasses import replace

import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from driftgraph.analytics.change.estimation.estimates import Estimates, estimate
from driftgraph.analytics.change.estimation.verdict import Drift, Reference, judge, score


def judged(estimates, reference):
    return judge(estimates, np.ones(len(estimates)), reference)


def test_where_nothing_changed_p_is_uniform_and_nothing_is_found_or_dated_as_stable(unchanged, ordinary):
    found = judged(unchanged, ordinary)
    assert np.mean(found.p <= 0.1) == pytest.approx(0.1, abs=0.04)
    assert np.mean(found.p <= 0.5) == pytest.approx(0.5, abs=0.08)
    assert found.q.min() > 0.05 and np.mean(found.verdict == "stable") > 0.8
    assert not found.dated[found.verdict == "stable"].any()
    assert np.mean(found.effect_low == 0) >= 0.95


def test_q_is_benjamini_and_hochbergs_and_a_word_alone_is_judged_as_among_all(world, prepared, unchanged):
    rng = np.random.default_rng(0)
    changed = estimate(prepared, [world.word(rng, share * (world.year >= 1930)) for share in np.linspace(0.05, 1, 40)])
    estimates = Estimates.concatenate([changed, unchanged])
    reference = Reference.of(estimates, np.ones(len(estimates)))
    found, alone = judged(estimates, reference), judged(estimates[5:9], reference)
    np.testing.assert_allclose(found.q, multipletests(found.p, method="fdr_bh")[1])
    for name, values in vars(alone).items():
        np.testing.assert_array_equal(values, getattr(found, name)[5:9])
    assert (np.diff(found.effect[[10, 20, 39]]) > 0).all() and found.effect_high.max() < 1


def test_the_score_follows_its_formula(world, prepared):
    one = estimate(prepared, [world.word(np.random.default_rng(0), 0.5 * (world.year >= 1930))])
    one = replace(one, lost_partner=np.array([0.7]), attested=np.array([0.5]))
    drift = 0.01 * ((one.length + 0.05) / 0.3) ** 2 * (1 + 800 / one.counts.sum()) / 0.8
    literal = one.change.min_leave_one_out / np.sqrt(one.change.noise**2 + (0.35 * drift) ** 2)
    literal *= one.trajectory.broadening.clip(0.5, 4) ** 0.75 * (0.3 / 0.6) ** 2 * 0.5
    assert score(one, np.array([0.8]), Drift(0.01, 0.3)) == pytest.approx(literal)


def test_each_verdict_is_given_where_it_belongs(world, prepared, ordinary):
    rng, late = np.random.default_rng(1), world.year >= 1930
    moved = world.word(rng, 0.6 * late)
    uses = [
        moved,
        world.word(rng, rate=0.9),
        world.word(rng, rate=0.012),
        moved[: np.sum(moved < world.firsts[180]) + 12],
    ]
    estimates = estimate(prepared, uses)
    found = judged(estimates, ordinary)
    assert found.verdict[:3].tolist() == ["changed", "stable", "too-little-data"]
    assert found.verdict[3] != "changed"
    assert judged(estimates, replace(ordinary, drift=Drift(1.0, 0.3))).verdict[0] == "drifting"


def test_a_word_with_few_uses_on_one_side_has_a_score_but_no_test(world, prepared, ordinary):
    old, new = (
        world.places((world.topic == 0) & (world.year < 1910)),
        world.places((world.topic == 1) & (world.year >= 1950)),
    )
    found = judged(estimate(prepared, [np.r_[old, new[::50][:12]]]), ordinary)
    assert found.score[0] > 0 and np.isnan(found.q[0]) and found.verdict[0] == "too-little-data"

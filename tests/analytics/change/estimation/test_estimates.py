"""Simulations: what is estimated is what was planted, and intervals hold it as often as they say."""

from dataclasses import replace

import numpy as np
import pytest
import simulation

from driftgraph.analytics.change.estimation.estimates import Block, estimate, estimate_block
from driftgraph.analytics.change.estimation.first_use import first_uses
from driftgraph.analytics.change.estimation.verdict import Reference, distance_interval, judge


def topic_mean(world, topic):
    places, space = world.places(world.topic == topic), world.space
    return space.sum_uses(space.rows_around(world.tokens, places), 0 * places, 1)[0] / len(places)


def mixed(world, rng, share, rate=0.15):
    """Uses on topic 0 and, with that share, on topic 1."""
    chance = rate * ((world.topic == 0) * (1 - share) + (world.topic == 1) * share)
    return world.places(rng.random(len(chance)) < chance)


def true_distance(world, share):
    return share**2 * np.sum((topic_mean(world, 0) - topic_mean(world, 1)) ** 2)


def test_the_distance_is_unbiased_and_the_intervals_cover(world, prepared):
    rng = np.random.default_rng(1)
    found = estimate(prepared, [mixed(world, rng, 0.4 * (world.year >= 1930)) for _ in range(200)])
    truth, (low, high), timing = true_distance(world, 0.4), distance_interval(found.change), found.timing
    assert found.change.distance.mean() == pytest.approx(truth, rel=0.08)
    assert np.mean((low <= truth) & (truth <= high)) >= 0.9 and np.median(high / low) < 3
    assert np.mean(found.change.split == 3) > 0.85
    years = prepared.calendar.dates
    assert np.mean((years[timing.earliest] <= 1930) & (years[timing.latest] >= 1930)) >= 0.9
    assert np.mean((years[timing.onset_low] <= 1930) & (years[timing.onset_high] >= 1930)) >= 0.9


def test_a_step_inside_a_part_has_the_size_of_one_at_a_break(world):
    rng, searched = np.random.default_rng(1), world.prepared(is_searched=True)
    found = estimate(searched, [mixed(world, rng, 0.8 * (world.year >= 1934)) for _ in range(100)])
    truth = true_distance(world, 0.8)
    assert found.change.distance.mean() < 0.85 * truth
    assert np.mean(found.change.distance / found.timing.shown**2) == pytest.approx(truth, rel=0.08)


def test_within_strata_a_shifting_mix_is_no_change_and_a_real_one_keeps_its_size(world):
    rng = np.random.default_rng(2)
    genre = (rng.random(len(world.years)) < np.where(world.years < 1930, 0.15, 0.85)).astype(int)
    by_genre = [mixed(world, rng, 0.6 * genre[world.document]) for _ in range(60)]
    assert np.median(estimate(world.prepared(), by_genre).change.z) > 8
    within = world.prepared(stratum=genre)
    assert np.median(estimate(within, by_genre).change.z) < 1.5
    real = estimate(within, [mixed(world, rng, 0.6 * (world.year >= 1930), 0.3) for _ in range(40)])
    assert real.change.distance.mean() == pytest.approx(true_distance(world, 0.6), rel=0.12)


def test_few_authors_decide_the_verdict_while_documents_rank(world):
    rng, author = np.random.default_rng(3), np.arange(len(world.years)) // 30
    uses = [world.word(rng, rng.choice([0, 0.9], 12, p=[0.7, 0.3])[author][world.document]) for _ in range(200)]

    def discoveries(estimates):
        return np.sum(judge(estimates, np.ones(200), Reference.of(estimates, np.ones(200))).q <= 0.05)

    by_authors = estimate(world.prepared(author=author), uses)
    assert discoveries(estimate(world.prepared(), uses)) > 100
    assert discoveries(by_authors) == 0
    assert (by_authors.units_before + by_authors.units_after == 12).all() and by_authors.change.clusters.min() > 100


def test_estimates_depend_on_no_other_list_and_on_no_use_without_weight(world, prepared):
    rng = np.random.default_rng(4)
    one, other, empty = world.word(rng, 0.5 * (world.year >= 1920)), world.word(rng), np.empty(0, np.int64)
    kept = rng.random(len(one)) < 0.7
    alone = estimate(prepared, [one[kept]])
    block = Block(np.arange(4), [other, empty, one, one[:1]], [np.ones(len(other)), empty, kept * 1.0, np.ones(1)])
    among = estimate_block(prepared, block).estimates
    np.testing.assert_array_equal(among.change.null[2], alone.change.null[0])
    assert among.change.distance[2] == alone.change.distance[0]
    assert among.counts[2].sum() == kept.sum()
    assert among.tested.tolist() == [True, False, True, False]
    assert len(estimate(prepared, [])) == 0 and not estimate(prepared, [empty]).tested[0]
    assert estimate(replace(prepared, unreadable=one[~kept]), [one]).change.distance == alone.change.distance


def test_losing_one_partner_is_told_from_gaining_a_sense():
    world, rng = simulation.world(), np.random.default_rng(5)
    partnered = (world.topic == 2) & (rng.random(len(world.topic)) < 0.3)
    world.sentences[partnered & (world.year < 1930), simulation.MIDDLE + 1] = simulation.VOCABULARY - 1
    found = estimate(world.prepared(), [world.places(partnered), mixed(world, rng, 0.5 * (world.year >= 1930))])
    assert found.change.z.min() > 10
    assert found.lost_partner[0] > 0.8 and found.lost_partner[1] < 0.2


def test_the_first_sure_use_is_of_the_new_kind_and_early(world, prepared):
    rng = np.random.default_rng(6)
    uses = [mixed(world, rng, 0.7 * (world.year >= 1934), 0.4) for _ in range(30)]
    sentences = first_uses(prepared, uses, estimate(prepared, uses)) // simulation.LENGTH
    assert np.mean(world.topic[sentences] == 1) >= 0.9
    assert np.median(world.year[sentences]) == 1934

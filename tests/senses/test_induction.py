import numpy as np
import pytest
from sense_examples import planted

from driftgraph.senses.cuts import Group
from driftgraph.senses.history import Life, life
from driftgraph.senses.induction import induce
from driftgraph.senses.shares import induced_shares


def test_held_out_scores_and_likeness_match_their_definitions():
    rng = np.random.default_rng(0)
    x, document, inside = rng.normal(1, 1, (40, 5)), rng.integers(12, size=40), rng.random(40) < 0.5
    group, weight = Group(x, document), np.bincount(document)[document] ** -0.5
    covariance = np.cov(x.T, aweights=weight, bias=True)
    precision = np.linalg.inv(covariance + 2 * np.trace(covariance) / 5 * np.eye(5))
    for use, score in enumerate(group.held_out_scores(inside.astype(float))):
        one, other = (np.average(x, 0, weight * side * (document != document[use])) for side in (inside, ~inside))
        assert score == pytest.approx((x[use] - np.average(x, 0, weight)) @ precision @ (one - other), abs=1e-5)

    def product(one, other):
        return np.average(x @ x.T, weights=np.outer(weight * one, weight * other) * (document[:, None] != document))

    expected = product(inside, ~inside) / np.sqrt(product(inside, inside) * product(~inside, ~inside))
    assert group.likeness(inside) == pytest.approx(expected)


def senses_of(x, period, document):
    inventory = induce(x, period, document)
    return inventory, inventory.probabilities(x).argmax(axis=1)


def test_a_context_gets_its_own_sense_even_at_a_date_when_that_sense_is_rare():
    x, period, document, second = planted(np.random.default_rng(0), [0.03, 0.03, 0.03, 0.97, 0.97, 0.97])
    _, chosen = senses_of(x, period, document)
    is_second = chosen == np.bincount(chosen[second]).argmax()
    assert chosen.max() == 1
    assert np.mean((is_second == second)[second != (period >= 3)]) > 0.9


def test_contexts_that_only_drift_are_one_sense():
    x, period, document, _ = planted(np.random.default_rng(0), [0] * 6, drift=0.5)
    assert not induce(x, period, document).splits


def test_on_shuffled_dates_no_sense_is_born_dies_or_trends():
    rng = np.random.default_rng(0)
    for rate, size in [(0, 30), (0, 150), (0.1, 150), (0.4, 30), (0.4, 150)] * 8:
        x, period, document, _ = planted(rng, [rate] * 6, size)
        inventory, chosen = senses_of(x, period, document)
        assert {life(inventory.probabilities(x), sense, period, document) for sense in np.unique(chosen)} == {Life()}


def test_a_birth_is_found_and_its_intervals_cover_the_planted_shares():
    rng, rates, covered, born = np.random.default_rng(0), np.array([0, 0, 0, 0.3, 0.4, 0.5]), [], []
    for apart in (4, 5, 6) * 6:
        x, period, document, second = planted(rng, rates, apart=apart)
        inventory, chosen = senses_of(x, period, document)
        shares, new = (
            induced_shares(chosen, inventory.held_out, period, document, 6),
            np.bincount(chosen[second]).argmax(),
        )
        covered.append((shares.low[:, new] <= rates) & (rates <= shares.high[:, new]))
        born.append(life(inventory.probabilities(x), new, period, document))
    assert np.mean(covered) >= 0.9
    assert born == [Life(born=3, trend="rises")] * 18


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([900, 900, 900, 3, 2, 0], Life(died=3, trend="falls")),
        ([900, 900, 900, 15, 15, 15], Life(trend="falls")),
        ([900, 900, 900, 30, 30, 30], Life(trend="falls")),
        ([0, 0, 500, 500, 0, 0], Life(born=2, died=4)),
        ([100, 100, 100, 400, 400, 400], Life(trend="rises")),
        ([30, 30, 30, 30, 500, 500], Life(trend="rises")),
        ([0, 0, 100, 100, 900, 900], Life(born=2, trend="rises")),
        ([0, 0, 0, 0, 0, 4], Life()),
    ],
)
def test_a_sense_with_dozens_of_later_uses_is_not_gone(counts, expected):
    inside = np.concatenate([np.arange(1000) < count for count in counts])
    assert life(np.eye(2)[inside * 1], 1, np.arange(6000) // 1000, np.arange(6000)) == expected


def test_one_long_document_is_no_birth():
    period, document = np.arange(600) // 100, np.minimum(np.arange(600), 520)
    assert life(np.eye(2)[(document == 520) * 1], 1, period, document) == Life()

"""Eger & Mehler's mathematics against slow, literal versions of the equations and against statsmodels."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from driftgraph.analytics.design.time_scale import TimeScale
from driftgraph.analytics.graphs import dynamics, forecast
from driftgraph.analytics.graphs.decay import decay, word_decay
from driftgraph.analytics.graphs.eras import eras
from driftgraph.analytics.graphs.neighbors import nearest
from driftgraph.analytics.graphs.tiss import raw_links, weak_links
from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.analytics.stats.permutation import calibrated_q
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.periods import Period


def drifting(seed, periods=7, words=40, dimensions=24):
    rng = np.random.default_rng(seed)
    walk = 3 * rng.normal(size=(words, dimensions)) + rng.normal(size=(periods, words, dimensions)).cumsum(axis=0)
    return unit_rows(walk).astype(np.float32)


def cosine(one, other):
    return np.dot(one, other) / np.linalg.norm(one) / np.linalg.norm(other)


def second_order(vector, vocabulary):
    """Equation 1."""
    return np.array([cosine(vector, other) for other in vocabulary], float)


def links_of(units):
    ids = np.arange(units.shape[1])
    links = raw_links([ids] * len(units), list(units), ids)
    return links.assign(lag=links["later"] - links["earlier"])


@pytest.mark.parametrize("seed", range(3))
def test_tiss_weights_follow_equation_1(seed):
    units = drifting(seed, periods=4)
    for link in links_of(units).itertuples():
        vectors = [second_order(units[t, link.word], units[t]) for t in (link.earlier, link.later)]
        assert link.raw == pytest.approx(cosine(*vectors), abs=1e-4)


def test_the_graph_holds_equation_1_also_for_a_word_that_is_not_core(study):
    core = study.changes(None).query("core")["word"].tolist()
    for word in ("mouse", "radar"):
        graph = study.tiss(word, "raw")
        spaces = {period: study.vectors(period, aligned=False) for period in graph}
        profiles = {period: second_order(space[word], space[core]) for period, space in spaces.items()}
        assert len(graph) == (6 if word == "mouse" else 2)
        for one, other in combinations(graph, 2):
            assert graph[one][other]["weight"] == pytest.approx(cosine(profiles[one], profiles[other]), abs=1e-4)


def test_tiss_weights_ignore_a_rotation_of_any_period():
    units = drifting(0)
    turned = units.copy()
    turned[2] = units[2] @ np.linalg.qr(np.random.default_rng(0).normal(size=(24, 24)))[0]
    np.testing.assert_allclose(links_of(turned)["raw"], links_of(units)["raw"], atol=1e-5)


def test_a_weakest_link_of_zero_or_less_has_no_ratio():
    links = pd.DataFrame({"word": list("aabb"), "earlier": 0, "later": [1, 2, 1, 2], "raw": [0.8, 0.4, -0.1, 0.5]})
    table = weak_links(links, "raw")
    assert table.loc["a", ["ratio", "later"]].tolist() == [2, 2]
    assert np.isnan(table.loc["b", "ratio"])


def test_decay_matches_statsmodels():
    links = links_of(drifting(1))
    curves = links.groupby(["word", "lag"])["raw"].mean().unstack().astype(float)
    lags = sm.add_constant(curves.columns.to_numpy(float))
    scale = TimeScale(np.arange(links["later"].max() + 1))
    whole, found = sm.OLS(curves.mean().to_numpy(), lags).fit(), decay(links, "raw", scale)
    assert [found["intercept"], found["slope"], found["adj_r2"]] == pytest.approx(
        [*whole.params, whole.rsquared_adj], 1e-5
    )
    for word, row in word_decay(links, "raw", scale).iterrows():
        own = sm.OLS(curves.loc[word].to_numpy(), lags).fit()
        assert [row["slope"], row["adj_r2"]] == pytest.approx([own.params[1], own.rsquared_adj], abs=1e-5)


def test_between_periods_of_unequal_length_decay_is_fitted_against_years():
    starts, middles = [1800, 1900, 1950, 1960, 1970], np.array([1870, 1930, 1955, 1966.0])
    scale = TimeScale.of([Period("", at, at, *starts[at : at + 2], 1, 1, middles[at]) for at in range(4)])
    earlier, later = np.triu_indices(4, 1)
    similarity = 0.9 - 0.002 * (middles[later] - middles[earlier])
    found = decay(pd.DataFrame({"word": 0, "earlier": earlier, "later": later, "raw": similarity}), "raw", scale)
    assert found["unit"] == "decade"
    assert [found["slope"], found["intercept"], found["adj_r2"]] == pytest.approx([-0.02, 0.9, 1])
    assert [(point["lag"], point["apart"]) for point in found["curve"]][::5] == [(1, 1.1), (3, 9.6)]


def equation_2(units, word, union, order, periods):
    """The stacked rows of one word's equation, for the given periods on its left side."""
    x = [
        np.column_stack(
            [second_order(units[t - n, j], units[t - n, union]) for n in range(1, order + 1) for j in union]
        )
        for t in periods
    ]
    return np.concatenate([second_order(units[t, word], units[t, union]) for t in periods]), np.vstack(x)


@pytest.mark.parametrize(("count", "order"), [(3, 1), (5, 1), (3, 2)])
def test_the_var_model_matches_statsmodels(count, order):
    units = drifting(2)
    lists = dynamics.neighbor_lists(units, count)
    fit, errors = dynamics.fit(units, lists, order), dynamics.prediction_errors(units, lists[:-1], order)
    for word in range(0, 40, 7):
        expected = sm.OLS(*equation_2(units, word, np.unique(lists[:, word]), order, range(order, 7))).fit()
        own = fit.coefficients.query("source == @word")
        np.testing.assert_allclose(own["coefficient"], expected.params, atol=1e-4)
        np.testing.assert_allclose(own["p_nominal"], expected.pvalues, atol=1e-3)
        assert fit.words["adj_r2"][word] == pytest.approx(expected.rsquared_adj, abs=1e-5)

        union = np.unique(lists[:-1, word])
        past = sm.OLS(*equation_2(units, word, union, order, range(order, 6))).fit()
        last, x = equation_2(units, word, union, order, [6])
        no_change = second_order(units[5, word], units[5, union])
        distances = [np.linalg.norm(last - guess) for guess in (past.predict(x), no_change)]
        assert errors.loc[word].tolist() == pytest.approx(distances, abs=1e-4)


def test_the_var_model_says_how_many_periods_it_needs():
    units = drifting(0, periods=2)
    with pytest.raises(TooLittleDataError, match="needs 3 periods"):
        dynamics.fit(units, dynamics.neighbor_lists(units, 3), 1)


def test_only_coefficients_beyond_the_control_are_significant():
    control, alike = np.random.default_rng(0).normal(scale=5, size=(2, 5000))
    assert calibrated_q(alike, control).min() > 0.05
    assert (calibrated_q(np.r_[np.full(100, -40), alike], control)[:100] <= 0.05).all()


@pytest.mark.parametrize("words", [2, 15, 1300])
def test_neighbors_are_exact(words):
    units = drifting(3, periods=1, words=words)[0]
    cosines = units.astype(float) @ units.T - 9 * np.eye(words)
    found, best = nearest(units, 20)
    np.testing.assert_allclose(best, -np.sort(-cosines)[:, : min(20, words - 1)], atol=1e-6)
    np.testing.assert_allclose(np.take_along_axis(cosines, found, axis=1), best, atol=1e-6)


def test_the_forecast_of_a_period_does_not_depend_on_later_ones():
    units, other = drifting(4), drifting(4)
    other[-1] = drifting(5)[0]
    one, two = (forecast.evaluate(each).scores for each in (units, other))
    assert one[:-1] == two[:-1]
    assert two[-1]["model"] < 0.4 < one[-1]["model"]


def test_eras_cut_at_a_break_and_nowhere_else():
    periods = list("abcde")
    links = [{"from": s, "to": t, "w": 0.5 if s < "c" <= t else 0.95} for s, t in combinations(periods, 2)]
    assert eras(periods, links, "w") == [["a", "b"], ["c", "d", "e"]]
    assert eras(periods, [link | {"w": 0.95} for link in links], "w") == [periods]


def test_a_neighborhood_is_a_clustered_networkx_graph(reference):
    graph = reference.neighborhood("mouse", 1950)
    assert isinstance(graph, nx.Graph)
    assert graph.degree("mouse") == 20
    assert len(set(nx.get_node_attributes(graph, "cluster").values()) - {-1}) >= 2

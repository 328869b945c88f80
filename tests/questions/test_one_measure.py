"""Every caller gets the same answer for the same partition and the same uses."""

import lookalikes
import numpy as np
import pandas as pd
import pytest

import driftgraph
from driftgraph.analytics.change import measure
from driftgraph.analytics.change.kinds import review
from driftgraph.analytics.design.partition import by_date
from driftgraph.questions.change import robustness

OF_THE_WORD = ["word", "core", "likely_name"]
YEARS = np.arange(1910, 1950, 10)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """With so few candidates that most words are none, as in a real study. "acid" is overruled."""
    with pytest.MonkeyPatch.context() as patch:
        for module, name, count in (
            (review, "CANDIDATES", 3),
            (review, "ALWAYS_READ", 4),
            (review, "FARTHEST", 1),
            (measure, "_SUMMARIZED", 2),
        ):
            patch.setattr(module, name, count)
        texts = lookalikes.texts()
        texts = texts.assign(shelf=np.random.default_rng(0).choice(["a", "b", "c"], len(texts)))
        with driftgraph.run(tmp_path_factory.mktemp("mixed") / "s", texts, period="decade", dimensions=24) as study:
            study.corrections.overrule({"acid": "name"})
            yield study


def assert_same(one, other, but=()):
    pd.testing.assert_frame_equal(
        *(each.drop(columns=list(but)).reset_index(drop=True) for each in (one, other)), atol=1e-6
    )


def some_words(table, rng):
    return sorted({*table["word"][:8], *rng.choice(table["word"], 12), "acid"})


def as_patterns(words):
    """Queries that are no word of the study, and have just that word's uses."""
    return [f"{word}|nowhere" for word in words]


def rows(table, words):
    return table.set_index("word", drop=False).loc[words].reset_index(drop=True)


def test_a_subset_of_all_texts_and_all_periods_is_the_study(mixed):
    assert_same(mixed.changes(None), mixed.changes(None, where="year=1900-1959"))


@pytest.mark.parametrize("seed", range(4))
def test_two_periods_are_the_same_by_between_and_by_where(mixed, seed):
    first, second = np.random.default_rng(seed).choice(YEARS, 2, replace=False)
    between = mixed.changes(None, between=(first, second))
    assert_same(between, mixed.changes(None, where=[f"year={start}-{start + 9}" for start in (first, second)]))


@pytest.mark.parametrize("seed", range(5))
def test_a_query_gets_the_result_of_the_word_with_its_uses_whatever_is_asked_beside_it(mixed, seed):
    rng = np.random.default_rng(seed)
    where = [f"shelf={each}" for each in rng.choice(["a", "b", "c"], 2, replace=False)] if seed else None
    ranking = mixed.changes(None, where=where)
    words = some_words(ranking, rng)
    found = mixed.changes(None, words=[*as_patterns(words), "of the"], where=where)
    assert_same(rows(ranking, words), rows(found, as_patterns(words)), OF_THE_WORD)

    for word in rng.choice(words, 3):
        told, of_query = (mixed.word(each, where=where) for each in (word, *as_patterns([word])))
        assert of_query["trajectory"] == [pytest.approx(point, abs=1e-6) for point in told["trajectory"]]
        assert of_query["score"] == pytest.approx(rows(ranking, [word])["score"][0], abs=1e-6)


@pytest.mark.parametrize("seed", range(2))
def test_so_it_does_between_groups(mixed, seed):
    rng = np.random.default_rng(seed)
    shelves = rng.choice(["a", "b", "c"], 2, replace=False).tolist()
    ranking = mixed.groups("shelf", *shelves, top=None)
    words = some_words(ranking, rng)
    found = mixed.groups("shelf", *shelves, words=as_patterns(words), top=None)
    assert_same(rows(ranking, words), rows(found, as_patterns(words)), ["word", "likely_name"])


def test_a_repeat_with_the_studys_own_boundaries_and_seed_is_the_study(mixed, monkeypatch):
    monkeypatch.setattr(robustness, "_WIDEST_SHIFT", 0)
    monkeypatch.setattr(robustness, "by_date", lambda *given: by_date(*given[:3], 0, given[-1]))
    found = mixed.robustness(some_words(mixed.changes(None), np.random.default_rng(0)), runs=2)
    assert (found[["held", "same_kind"]] == 2).all(axis=None)
    assert found["lowest_score"].tolist() == pytest.approx(found["score"].tolist(), abs=1e-6)

"""Queries, rare words and subsets in `changes` and `word`; and `robustness`."""

import corpora
import numpy as np
import pytest

import driftgraph
from driftgraph.errors import InputError, TooLittleDataError, UnknownWordError
from driftgraph.questions.change.robustness import shifted


@pytest.fixture(scope="module")
def phrased(tmp_path_factory):
    """ "cold war" changes its topic in 1930, "cell" does in letters alone, and "quill" is under --min-count."""
    rng, texts = np.random.default_rng(0), corpora.texts(sentences=12)
    for at, row in texts.iterrows():
        late, letter = row["year"] >= 1930, row["genre"] == "letter"
        more = [corpora.sentence(rng, 4 + late, "cold war") for _ in range(3)]
        more += [corpora.sentence(rng, 6 + (late and letter), "cell") for _ in range(4)]
        more += [corpora.sentence(rng, 8 + late, "new haven").replace("new haven", "New Haven")]
        more += [corpora.sentence(rng, 8 + late, "quill")] * (at % 2)
        more += [corpora.sentence(rng, 8, "nib")] * (at % 6 == 0)
        texts.loc[at, "text"] += " " + " ".join(more)
    with driftgraph.run(tmp_path_factory.mktemp("phrased") / "toy", texts, period="decade", dimensions=24) as made:
        yield made


def test_a_phrase_has_a_story_about_the_words_around_it(phrased):
    told = phrased.word("Cold  war")
    assert (told["verdict"], told["kind"], told["changed_at"], told["count"]) == ("changed", "sense", 1930, 540)
    assert told["notes"] == ["“Cold war” matches cold war (540)."]
    places = [point["position"] for point in told["trajectory"]]
    assert max(places[:3]) < min(places[3:])
    assert {driver["word"] for driver in told["drivers"]["after"]} <= set(corpora.TOPICS[5])
    assert {row["target"].lower() for row in told["examples"]["before"]} == {"cold war"}
    assert set(told) == set(phrased.word("mouse"))


def test_a_phrase_in_capitals_is_a_name_and_no_change_of_sense(phrased):
    told = phrased.word("new haven")
    assert told["kind"] == "name" and told["verdict"] != "changed" and told["because"].startswith("a name in")


def test_a_pattern_for_one_word_gets_that_words_result(phrased):
    found = phrased.changes(words=["mous*", "mouse", "rive?", "river", "nowhere"]).set_index("word")
    assert found.loc["mous*", "score"] == pytest.approx(found.loc["mouse", "score"])
    assert found.loc["rive?", "q"] == pytest.approx(found.loc["river", "q"])
    assert found.loc["nowhere", "verdict"] == "too-little-data"
    with pytest.raises(UnknownWordError):
        phrased.word("cold peace")


def test_a_word_under_min_count_in_each_period_is_ranked_with_wider_intervals(phrased):
    rare, common = phrased.word("quill"), phrased.word("cold war")
    assert "quill" in set(phrased.changes(None)["word"]) and rare["neighbors"] == rare["tiss"] == []
    assert rare["changed_at"] == 1930 and rare["q"] < 0.05
    assert rare["effect_high"] - rare["effect_low"] > common["effect_high"] - common["effect_low"]


def test_a_word_that_is_too_rare_to_be_ranked_is_measured_alone(phrased):
    assert "nib" not in set(phrased.changes(None)["word"]) and "--min-count" in phrased.word("nib")["notes"][0]


def test_where_measures_those_texts_alone(phrased):
    letters, news = (phrased.changes(words=["cell", "cold war"], where={"genre": each}) for each in ("letter", "news"))
    assert set(letters["verdict"]) == {"changed"} and letters["count"].tolist().count(270) == 1
    assert news.set_index("word").loc["cell", "score"] < letters["score"].min() / 10
    told = phrased.word("cell", where="genre=letter")
    assert told["score"] == letters.set_index("word").loc["cell", "score"] and told["onset"] == pytest.approx(
        1930, abs=1
    )
    assert {row["metadata"]["genre"] for rows in told["examples"].values() for row in rows} == {"letter"}
    assert told["trajectory"][0]["per_million"] == phrased.frequency("cell", "period", "genre=letter")["per_million"][0]


def test_where_and_between_go_together(phrased):
    found = phrased.changes(words="cell", where="genre=letter", between=(1910, 1950))
    assert found.loc[0, ["changed_at", "count"]].tolist() == [1950, 120]
    with pytest.raises(TooLittleDataError, match="one period"):
        phrased.changes(where="year=1910")


def test_a_subset_may_lack_periods(phrased):
    told = phrased.word("mouse", where={"period": ["1910-1919", "1940-1949", "1950-1959"]})
    assert told["changed_at"] == 1940
    assert [point["position"] is not None for point in told["trajectory"]] == [False, True, False, False, True, True]


def test_a_real_change_holds_in_every_repeat(phrased):
    found = phrased.robustness(["mouse", "cold war", "river"], runs=4).set_index("word")
    assert found.loc[["mouse", "cold war"], ["held", "of"]].to_numpy().tolist() == [[4, 4]] * 2
    assert found.loc["mouse", ["earliest", "latest"]].tolist() == [1930, 1930]
    assert found.loc["mouse", "worst_rank"] < found.loc["river", "best_rank"]
    with pytest.raises(InputError, match="--runs"):
        phrased.robustness(runs=1)


def test_shifted_boundaries_stay_in_order(phrased):
    assert [each.start for each in shifted(phrased.snapshot.periods, -0.3)] == [1900, 1907, 1917, 1927, 1937, 1947]


def test_queries_are_alike_by_their_contexts(phrased):
    found = phrased.similarity("cold war", f"{corpora.TOPICS[5][0]}|{corpora.TOPICS[5][1]}")["similarity"]
    assert found[:3].max() < 0.5 < 0.9 < found[3:].min()
    with pytest.raises(TooLittleDataError, match="--terms"):
        phrased.tiss("cold war")

"""Frequency, trends and keywords."""

import corpora
import numpy as np
import pytest
import recount
import studies

import driftgraph
from driftgraph.errors import InputError, TooLittleDataError


@pytest.fixture(scope="module")
def moving(tmp_path_factory):
    """ "grow" gains 4% a year, "fade" loses as much, "crisis" bursts from 1924 to 1931, and letters say "dear"."""
    rng, texts = np.random.default_rng(0), corpora.texts(documents=50)
    years = texts["year"].to_numpy() - 1930
    rates = {"grow": 2 * np.exp(0.04 * years), "fade": 2 * np.exp(-0.04 * years)}
    rates |= {"crisis": np.where(abs(years + 2.5) < 4, 8, 0.3), "dear": np.where(texts["genre"] == "letter", 4, 1)}
    for word, rate in rates.items():
        texts["text"] += [f" The {word}." * count for count in rng.poisson(rate)]
    path = studies.build(tmp_path_factory.mktemp("moving") / "study", texts, analyze=False)
    with driftgraph.Study(path) as study:
        yield study


def test_frequency_equals_a_recount(reference, texts):
    found = reference.frequency(["radar", "of the"], where="genre=news").set_index(["query", "period"])
    own = [words for _, words in recount.sentences(texts[texts["year"] == 1942])]
    row = found.loc["of the", "1942"]
    assert (row["count"], row["tokens"]) == (sum(len(recount.spans(w, "of the")) for w in own), sum(map(len, own)))
    assert row["low"] < row["per_million"] == pytest.approx(1e6 * row["count"] / row["tokens"])
    assert found.loc["radar", "1900"][["count", "low"]].tolist() == [0, 0] and found.loc["radar", "1900"]["high"] > 0


def test_planted_trends_are_found_with_their_slopes(moving):
    found = moving.trends(top=None).set_index("word")
    assert found.loc[["grow", "fade"], "kind"].tolist() == ["rising", "falling"]
    assert found.loc[["grow", "fade"], "slope"].tolist() == pytest.approx([0.04, -0.04], abs=0.008)
    assert found.loc["crisis", "kind"] == "burst" and found.loc["crisis", "peak"] == "1924 to 1931"
    assert moving.trends("falling", top=1)["word"].tolist() == ["fade"]


def test_a_query_has_a_trend(moving):
    found = moving.trends(words=["the grow", "GROW", "nowhere"])
    assert set(found["word"]) == {"grow", "the grow"} and found["count"].nunique() == 1
    assert "Not in the texts: nowhere." in found.attrs["notes"]


def test_trends_find_nothing_on_shuffled_dates(tmp_path, texts):
    shuffled = texts.assign(year=np.random.default_rng(0).permutation(texts["year"]))
    with driftgraph.Study(studies.build(tmp_path / "study", shuffled, analyze=False)) as study:
        found = study.trends(top=None)
        assert (found["kind"] == "unclear").all() and found["q"].min() > 0.05
        with pytest.raises(TooLittleDataError, match="one date"):
            study.trends(where="year=1900")


def test_keywords_of_a_group_and_of_a_period(moving):
    top = moving.keywords("genre", "letter").iloc[0]
    assert top["word"] == "dear" and top["low"] < 2 < top["high"] and top["q"] < 0.001
    assert top["count"] == len(moving.places("dear", where="genre=letter"))
    assert moving.keywords("genre", "news", "letter", top=None)["word"].iloc[-1] == "dear"
    assert set(moving.keywords("period", 1955, 1900, top=2)["word"]) == {"grow", "radar"}
    with pytest.raises(InputError, match="same texts"):
        moving.keywords("genre", "news", "News")

"""The corrected measures: their mathematics, and the confounds that they must withstand."""

import corpora
import numpy as np
import pandas as pd

import driftgraph
from driftgraph.analytics.usage.contexts import ContextSpace
from driftgraph.analytics.usage.shrinkage import corrected_weights
from driftgraph.simd import padded_rows

SMALL = {"period": "decade", "dimensions": 32, "epochs": 1, "pooled_start": False}


def test_a_use_is_the_weighted_mean_of_its_sentences_nearest_words():
    rng = np.random.default_rng(0)
    vectors = padded_rows(21, 16)
    vectors[1:] = rng.normal(size=(20, 16))
    tokens = np.r_[rng.integers(20, size=30), -1, rng.integers(20, size=4), -1].astype(np.int32)
    space, places = ContextSpace(np.r_[1:21, 0].astype(np.int32), vectors), np.flatnonzero(tokens >= 0)
    embedded = space.sum_uses(space.rows_around(tokens, places), np.arange(len(places)), len(places))
    for place, found in zip(places, embedded, strict=True):
        near = [at for at in places if 0 < abs(at - place) <= 8 and (at < 30) == (place < 30)]
        summed = sum(vectors[tokens[at] + 1] / np.sqrt(abs(at - place)) for at in near)
        np.testing.assert_allclose(found, summed / np.linalg.norm(summed), atol=1e-5)


def test_a_noisy_link_is_shrunk_and_a_precise_one_is_not():
    rng = np.random.default_rng(0)
    distance = np.r_[0.5, 0.5, -3, np.nan, rng.normal(0.05, 0.01, 500)].astype(np.float32)
    noise = np.r_[0.002, 1, 1, np.nan, np.full(500, 0.01)].astype(np.float32)
    weight, high = corrected_weights(distance, noise, np.ones(504, int))
    np.testing.assert_allclose(weight[:4], [0.5, 0.95, 0.95, 0.95], atol=0.06)
    assert ((weight > 0) & (weight <= high) & (high <= 1)).all()


def test_the_change_is_found_dated_and_shown(study):
    ranked = study.changes(None)
    top = ranked.iloc[0]
    assert (top["word"], top["verdict"], top["changed_at"], top["shape"]) == ("mouse", "changed", 1930, "abrupt")
    assert (top["earliest"], top["latest"], top["count_before"], top["count_after"]) == (1930, 1930, 270, 270)
    assert ranked.query("verdict == 'changed'")["word"].tolist() == ["mouse"]
    assert study.weak_links(1)["word"][0] == "mouse"
    assert study.turnover()[["word", "kind", "period"]].to_numpy().tolist() == [["radar", "new", "1940-1949"]]

    told = study.word("Mouse")
    assert {driver["word"] for driver in told["drivers"]["after"]} <= set(corpora.TOPICS[1])
    assert set(told["gained"]) & set(corpora.TOPICS[1])
    assert [len(era) for era in told["eras"]] == [3, 3]
    assert all(int(row["date"]) >= 1930 and row["target"].lower() == "mouse" for row in told["examples"]["after"])
    positions = [point["position"] for point in told["trajectory"]]
    assert max(positions[:3]) < min(positions[3:])


def test_two_periods_or_a_word_list_can_be_chosen(reference):
    assert reference.changes(1, between=(1900, 1950)).loc[0, ["word", "verdict"]].tolist() == ["mouse", "changed"]
    assert reference.changes(between=(1900, 1920), words=["mouse"])["q"][0] > 0.05
    listed = reference.changes(words=["zebra", "river", "MOUSE"])
    assert listed["word"].tolist() == ["mouse", "river", "zebra"]
    assert listed["verdict"].tolist()[::2] == ["changed", "too-little-data"]


def test_counterparts_similarity_and_forecast_follow_the_topics(reference):
    assert reference.counterpart("radar", 1950, 1900)["word"][0] in corpora.TOPICS[3]
    similar = reference.similarity("mouse", corpora.TOPICS[1][0])["similarity"]
    assert similar[:3].max() < similar[3:].min()
    assert set(reference.forecast("river")["neighbors"]) <= set(corpora.TOPICS[2])


def test_nothing_is_found_where_nothing_changed_however_unequal_the_periods(tmp_path):
    parts = [
        corpora.texts(year, [year], documents, changes=False)
        for year, documents in ((1900, 20), (1910, 90), (1920, 45))
    ]
    with driftgraph.run(tmp_path / "null", pd.concat(parts), control=True, **SMALL) as study:
        assert study.changes(None)["q"].min() > 0.05
        assert abs(study.decay()["slope"]) < 0.001
        assert study.dynamics()["significant"] == 0


def with_new_use(rows, times=1):
    """The texts without any change, and then "river" in another topic in the documents chosen by `rows`."""
    texts, rng = corpora.texts(changes=False), np.random.default_rng(1)
    texts["writer"] = [f"writer {at // 10}" for at in texts.index]
    for at in texts.query(rows).index:
        texts.loc[at, "text"] += "".join(f" {corpora.sentence(rng, 7, 'river')}" for _ in range(times))
    return texts


def river(tmp_path, texts, **options):
    with driftgraph.run(tmp_path / "study", texts, **SMALL, **options) as study:
        return study.changes(words=["river"]).iloc[0]


def test_one_document_or_its_copies_make_no_change(tmp_path):
    texts = with_new_use("index == 170", times=400)
    copies = pd.concat([texts.loc[[170]]] * 25)
    copies["text"] += [f" Copy {word}." for word in corpora.TOPICS[4] + corpora.TOPICS[5][:11]]
    assert river(tmp_path, pd.concat([texts, copies]))["verdict"] != "changed"


def test_one_writer_makes_no_change_when_writers_are_the_unit(tmp_path):
    texts = with_new_use("index >= 170", times=15)
    assert river(tmp_path, texts, cluster="document")["q"] <= 0.05
    assert river(tmp_path, texts)["q"] > 0.05


def test_a_shift_in_the_mix_of_genres_is_no_change_within_them(tmp_path):
    texts = with_new_use("genre == 'letter'", times=6)
    rare_genre = (texts["genre"] == "letter") == (texts["year"] < 1930)
    texts = texts[~rare_genre | (texts.index % 10 < 2)]
    assert river(tmp_path, texts, within="none")["verdict"] == "changed"
    assert river(tmp_path, texts, within="genre")["q"] > 0.05


def test_few_long_documents_fall_back_on_blocks_and_say_so(tmp_path, texts):
    long = texts.groupby(texts["year"] // 30 * 30 + 10, as_index=False).agg(
        year=("year", "min"), text=("text", " ".join)
    )
    with driftgraph.run(tmp_path / "study", long, **SMALL) as study:
        assert study.changes(1)["word"][0] == "mouse"
        assert any("ignore differences between authors" in warning for warning in study.info()["warnings"])


def test_names_are_marked_and_can_be_left_out(tmp_path, texts):
    with driftgraph.run(tmp_path / "study", texts.replace("mouse", "Mouse", regex=True), **SMALL) as study:
        assert study.changes(None).query("likely_name")["word"].tolist() == ["mouse"]
        assert "mouse" not in study.changes(None, names=False)["word"].tolist()

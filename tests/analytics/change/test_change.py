"""Whole studies: the change is found, and confounds make none."""

import corpora
import numpy as np
import pandas as pd

import driftgraph

SMALL = {"period": "decade", "dimensions": 32, "epochs": 1, "pooled_start": False}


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


def test_a_stable_word_has_no_date_and_an_effect_lies_in_its_interval(reference):
    ranked = reference.changes(None)
    stable = ranked.query("verdict == 'stable'")
    assert "river" in stable["word"].tolist()
    assert stable[["changed_at", "shape"]].isna().all(axis=None)
    assert 0 < ranked["effect_low"][0] < ranked["effect"][0] < ranked["effect_high"][0] < 1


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
    """The word's row, with what the study says of itself."""
    with driftgraph.run(tmp_path / "study", texts, **SMALL, **options) as study:
        info = study.info()
        return dict(study.changes(words=["river"]).iloc[0]) | {"info": info, "said": str(info)}


def test_one_document_or_its_near_copies_make_no_change(tmp_path):
    texts, rng = with_new_use("index == 170", times=400).drop(columns="writer"), np.random.default_rng(0)
    copies, words = pd.concat([texts.loc[[170]]] * 25), np.array(texts.loc[170, "text"].split())
    copies["text"] = [" ".join(np.where(rng.random(len(words)) < 0.06, "smudge", words)) for _ in range(25)]
    found = river(tmp_path, pd.concat([texts, copies.assign(title=range(25))]))
    assert found["q"] > 0.05
    assert "Near-copies of another text: 25." in found["said"]


def test_one_writer_makes_no_change_unless_documents_are_insisted_on(tmp_path):
    texts = with_new_use("index >= 170", times=15).rename(columns={"writer": "hand"})
    assert river(tmp_path, texts, cluster="document")["q"] <= 0.05
    found = river(tmp_path, texts)
    assert found["q"] > 0.05
    assert found["info"]["unit"] == "hand" and "Chose --cluster hand" in found["said"]
    with driftgraph.Study(tmp_path / "study") as study:
        assert not study.changes(between=(1900, 1950), words=["river"])["q"][0] <= 0.05


def test_a_shift_in_the_mix_of_genres_is_allowed_for_unless_that_is_turned_off(tmp_path):
    texts = with_new_use("genre == 'letter'", times=25).drop(columns="writer")
    rare_genre = (texts["genre"] == "letter") == (texts["year"] < 1930)
    texts = texts[~rare_genre | (texts.index % 10 < 2)]
    assert river(tmp_path, texts, within="none")["q"] <= 0.05
    found = river(tmp_path, texts)
    assert found["q"] > 0.05
    assert found["info"]["within"] == "genre" and "Chose --within genre" in found["said"]


def test_a_letter_misread_in_one_of_two_periods_changes_no_word_and_is_reported(tmp_path):
    texts = corpora.texts(years=(1900, 1910), documents=60, changes=False)
    texts.loc[texts["year"] < 1910, "text"] = texts["text"].str.replace("o", "q")
    with driftgraph.run(tmp_path / "study", texts, **SMALL) as study:
        assert study.changes(None)["q"].min() > 0.05
        assert study.turnover().empty
        assert any("break in spelling" in warning for warning in study.info()["warnings"])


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


def test_one_of_four_successive_writers_makes_no_change_whatever_their_field_is_called(tmp_path):
    texts = with_new_use("year >= 1945", times=5).drop(columns="writer")
    writers = (texts["year"] - 1900).floordiv(15).map(dict(enumerate(["Ames", "Bell", "Cole", "Dunn"])))
    first, second, third = (
        river(tmp_path / name, texts.assign(**{name: writers})) for name in ("author", "Autor", "document")
    )
    assert first["q"] == second["q"] == third["q"] > 0.05 and second["info"]["unit"] == "Autor"

"""Groups and their gaps."""

import shutil

import corpora
import numpy as np
import pandas as pd
import pytest

import driftgraph
from driftgraph.errors import InputError, LackingError, TooLittleDataError

SETTINGS = {"dimensions": 24, "period": "decade"}


def grouped_texts():
    """Whigs give "bank" a second topic from 1930. "mouse" changes for all, and `era` mostly follows the date."""
    rng, texts = np.random.default_rng(0), corpora.texts(documents=40, sentences=12)
    texts["party"] = rng.choice(["Tory", "Whig"], len(texts))
    texts["era"] = np.where(rng.random(len(texts)) < np.where(texts["year"] < 1930, 0.85, 0.15), "early", "late")
    texts["third"], texts["half"] = rng.choice(["a", "b", "c"], len(texts)), np.where(texts["year"] < 1930, "x", "y")
    texts["paper"] = texts["party"] + rng.choice(list("123456"), len(texts))
    for at, row in texts.iterrows():
        second = (row["party"] == "Whig") & (row["year"] >= 1930) & (rng.random(3) < 0.8)
        planted = [
            *((4, int(each), "bank") for each in second),
            *[(6, int(row["party"] == "Tory"), "money lender")] * 2,
        ]
        more = [corpora.sentence(rng, first + which, words) for first, which, words in planted]
        more += [corpora.sentence(rng, first + 1 - which) for first, which, _ in planted]  # so both have each topic
        texts.loc[at, "text"] += " " + " ".join(more)
    return texts.assign(text=texts["text"].str.replace("Bank", "bank"))


@pytest.fixture(scope="module")
def grouped(tmp_path_factory):
    with driftgraph.run(
        tmp_path_factory.mktemp("groups") / "toy", grouped_texts().drop(columns="paper"), **SETTINGS
    ) as made:
        yield made


def test_a_sense_of_either_group_is_found_whichever_is_named_first(grouped):
    one, other = (grouped.groups("Party", *pair, top=None).set_index("word") for pair in (("whig", "tory"), ("Tory",)))
    for found in one, other:
        assert found.index[0] == "bank" and found.loc["lender", "q"] < 0.05
        assert found.loc["bank", ["verdict", "kind"]].tolist() == ["changed", "sense"]
        assert found.loc["mouse", "q"] > 0.05
    assert one.loc["bank", "score"] == pytest.approx(other.loc["bank", "score"], rel=0.1)
    assert (
        one.loc["bank", "count"] == other.loc["bank", "other_count"] == len(grouped.places("bank", where="party=Whig"))
    )
    assert (other["other"] == "Whig").all() and one.loc["bank", "use"].split(", ")[0] in corpora.TOPICS[5]


def test_a_difference_of_date_is_not_one_of_group(grouped):
    assert grouped.groups("era", top=None)["q"].min() > 0.05
    with pytest.raises(TooLittleDataError, match="No period has texts of both x and y"):
        grouped.groups("half")


def test_with_no_values_each_group_is_set_against_the_rest(grouped):
    found = grouped.groups("third", top=None)
    assert set(found["group"]) == {"a", "b", "c"} and set(found["other"]) == {"the rest"}
    assert found["score"].dropna().is_monotonic_decreasing and found["q"].min() > 0.05


def test_within_and_where_narrow_a_comparison(grouped):
    assert grouped.groups("party", within="genre", top=3)["word"].isin(["bank"]).any()
    assert grouped.groups("party", where={"half": "x"}, words="bank")["q"][0] > 0.05
    with pytest.raises(TooLittleDataError, match="period and party"):
        grouped.groups("party", within="party")


def test_a_query_is_compared_as_a_word_is(grouped):
    found = grouped.groups("party", words=["money lender", "riv*", "nowhere"])
    assert found[["word", "verdict"]].to_numpy().tolist()[0] == ["money lender", "changed"]
    assert found["q"][1] > 0.05 and "Not in the texts: nowhere." in found.attrs["notes"]


def test_a_words_gap_grows_when_one_group_moves(grouped):
    found = grouped.gap("party", "Tory", "Whig", word="bank")
    points = pd.DataFrame(found["periods"])
    assert (points["low"][:3] < 0).all() and (points["low"][3:] > points["high"][:3].max()).all()
    assert (found["trend"], found["moved_first"]) == ("grew", "Whig")
    assert found["drivers"]["Whig"][0]["word"] in corpora.TOPICS[5]
    assert {row["metadata"]["party"] for row in found["examples"]["Tory"]} == {"Tory"}
    steady = grouped.gap("party", word="money lender")
    assert steady["trend"] == "unclear" and steady["examples"]["Tory"][0]["target"].lower() == "money lender"


def test_the_vocabulary_of_random_groups_has_no_gap(grouped):
    found = grouped.gap("era")
    assert all(each["low"] < 0 < each["high"] for each in found["periods"] if each["gap"] is not None)
    assert "not surely apart" in found["summary"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("side",), "no field"),
        (("party", "Whigs"), "Did you mean: Whig"),
        (("party", "Whig", "WHIG"), "the same texts"),
        (("third",), "Name one or two"),
    ],
)
def test_wrong_groups_are_refused(grouped, arguments, message):
    with pytest.raises(InputError, match=message):
        grouped.gap(*arguments)


def test_a_comparison_is_kept_in_the_graph_and_survives_sharing(tmp_path, database, monkeypatch):
    texts = grouped_texts().query("1920 <= year < 1950").drop(columns="paper")
    with driftgraph.run(tmp_path / "kept", texts, **SETTINGS, **database) as study:
        first = study.groups("party", top=5)
        study.groups("genre")
        monkeypatch.setattr(
            "driftgraph.questions.groups.comparing.Comparer", None
        )  # so that nothing can be measured again
        pd.testing.assert_frame_equal(study.reload().groups("party", "tory", "whig", top=5), first)
        kept = study.cypher("group_differences", {"top": 1})
        assert kept.loc[0, ["word", "first", "second"]].tolist() == [first["word"][0], "Tory", "Whig"]
        study.share(tmp_path / "shared", include="groups")
    with driftgraph.Study(tmp_path / "shared") as shared:
        pd.testing.assert_frame_equal(shared.groups("party", top=5), first)
        assert len(shared.gap("party", "Tory", "Whig")["periods"]) == 3
        shared.report(tmp_path / "report.html")
        assert {"groups.csv", "gaps.csv"} <= {path.name for path in shared.export(tmp_path / "out")}
        with pytest.raises(LackingError, match="It keeps: party Tory Whig"):
            shared.groups("third")
    assert "Tory against Whig" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_study_that_is_busy_still_answers(grouped):
    with grouped.folder.writing():
        found = grouped.groups("genre")
    assert len(found) == 20 and "not kept" in found.attrs["notes"][-1]


def test_damaged_comparisons_are_made_again(grouped, tmp_path):
    expected = grouped.groups("party")
    with driftgraph.Study(shutil.copytree(grouped.folder.path, tmp_path / "copy")) as copy:
        (copy.snapshot.stage("groups") / "differences.parquet").write_bytes(b"")
        pd.testing.assert_frame_equal(copy.reload().groups("party"), expected)


def test_groups_without_dates_whose_papers_have_habits(tmp_path):
    """Each paper has its own topic for "river". That is no difference between the parties that they belong to."""
    rng, texts = np.random.default_rng(1), grouped_texts().drop(columns=["year", "title", "era", "half"])
    habit = {paper: int(rng.integers(10)) for paper in sorted(set(texts["paper"]))}
    texts["text"] += [
        "".join(" " + corpora.sentence(rng, habit[p], "river") for _ in range(12)) for p in texts["paper"]
    ]
    with driftgraph.run(tmp_path / "undated", texts, dimensions=24) as study:
        found = study.groups("party", top=None).set_index("word")
        assert found.attrs["notes"] == ["Each value of paper counts as one source: 6 against 6."]
        assert found.loc["river", "q"] > 0.05 >= found.loc["lender", "p"]
        assert study.gap("party")["trend"] is None
        assert "paper" in study.keywords("party", "Whig").attrs["notes"][0]
        assert len(study.collocates("bank", by="party", top=2)) == 4
        assert len(study.axis("bank", corpora.TOPICS[5], by="party")) == len(study.frequency("bank", "party")) == 2
        study.report(tmp_path / "report.html")
        assert [path.name for path in study.export(tmp_path / "out", "xlsx")] == ["groups.xlsx"]
        for asks_about_time in (study.trends, study.robustness, lambda: study.word("money lender")):
            with pytest.raises(driftgraph.DriftgraphError, match="groups"):
                asks_about_time()

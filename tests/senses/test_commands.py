import shutil

import corpora
import pandas as pd
import pytest
from sense_examples import true_sense, true_shares

import driftgraph
from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.ingest.usages import read_usages
from driftgraph.storage import labels
from driftgraph.storage.tables import write_table


@pytest.fixture
def own(reference, database, tmp_path):
    """A study that a test may change."""
    with driftgraph.Study(shutil.copytree(reference.folder.path, tmp_path / "senses")) as study:
        if database:
            study.push(database["neo4j"], move=True)
        yield study


def test_induction_finds_a_birth_and_says_when_there_is_one_sense(own):
    found = own.senses.induce(["mouse", "river"])
    assert found.query("word == 'river'")["sense"].unique().tolist() == ["one sense"]
    old, new = own.word("mouse")["senses"]
    assert (old["born"], old["died"], new["born"]) == (None, None, "1930-1939")
    assert set(new["context"].split(", ")) <= set(corpora.TOPICS[1])
    assert [share["share"] for share in new["shares"]] == pytest.approx(true_shares(own), abs=0.03)
    assert {true_sense(row.left + row.right) for row in own.concordance("mouse", sense="2").itertuples()} == {"device"}
    assert len(own.cypher("sense_shares", {"word": "mouse"})) == 12


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_the_labelling_loop_closes_and_labels_outlive_a_rebuild(own, corpus_file, tmp_path, cli, suffix):
    def label(name, judge):
        cli("senses", "export", own.folder.path, tmp_path / f"{name}{suffix}", "mouse", "--top", 24)
        table = read_usages([tmp_path / f"{name}{suffix}"]).drop(columns=["tokens", "year"])
        table["sense"] = [judge(at, f"{row.left} {row.right}") for at, row in table.iterrows()]
        write_table(table, tmp_path / f"{name}{suffix}")
        return table, pd.DataFrame(
            cli("senses", "tag", own.folder.path, tmp_path / f"{name}{suffix}", "--format", "json")
        )

    def disagreements():
        uses = own.reload().senses.uses("mouse").query("kind == 'tagged'")
        quotes = own.snapshot.corpus.sentences(uses["place"].to_numpy())
        return uses["labelled"].sum(), (
            uses["sense"].to_numpy() != (quotes["left"] + quotes["right"]).map(true_sense)
        ).sum()

    first, found = label("first", lambda _, text: true_sense(text))
    device = found.query("sense == 'device'")
    assert device["share"].tolist() == pytest.approx(true_shares(own), abs=0.03)
    assert ((device["low"] <= device["share"]) & (device["share"] < device["high"])).all()
    assert disagreements() == (24, 0)

    # One label is at odds with its context, and still stands.
    second, _ = label("second", lambda at, text: "" if at > 9 else true_sense(text) if at else "pet")
    assert not set(first["left"] + first["right"]) & set(second["left"] + second["right"])
    assert disagreements() == (34, 1)
    with pytest.raises(InputError, match="may hold labels"):
        own.senses.export(tmp_path / f"second{suffix}")
    assert own.senses.add_labels(tmp_path / f"first{suffix}") == {"new": 0, "changed": 0, "known": 24, "unlabelled": 0}

    driftgraph.run(own.folder.path, corpus_file, period=20, dimensions=16).close()
    assert len(labels.stored(own.folder)) == 34
    own.reload().senses.tag()
    assert disagreements() == (34, 1)
    assert own.cypher("sense_shares", {"word": "mouse"})["kind"].tolist().count("tagged") == 9


def test_a_run_ends_with_the_senses_of_its_top_words(reference):
    assert set(reference.senses.shares()["word"]) == set(reference.changes(20)["word"])
    uses = reference.senses.uses("mouse", "2")
    assert set((uses["left"] + uses["right"]).map(true_sense)) == {"device"}
    assert (uses["date"].min(), set(uses["target"].str.lower())) == ("1930", {"mouse"})


@pytest.fixture
def copy(reference, tmp_path):
    with driftgraph.Study(shutil.copytree(reference.folder.path, tmp_path / "copy")) as study:
        yield study


def test_labelling_use_by_use_needs_no_lock_and_loses_nothing(copy):
    with copy.folder.writing():
        for _ in range(20):
            use = copy.senses.labelling("mouse")["next"][0]
            copy.senses.label("mouse", use["place"], true_sense(use["left"] + use["right"]))
    state = copy.senses.labelling("mouse")
    device = next(sense for sense in state["senses"] if sense["name"] == "device")
    assert (state["accuracy"], device["recall"], len({use["place"] for use in state["labelled"]})) == (1, 1, 20)
    assert [share["share"] for share in device["shares"]] == pytest.approx(true_shares(copy), abs=0.04)

    with (copy.folder.path / "labels" / "journal.jsonl").open("a") as journal:
        journal.write('\n{"word": "mou')  # a crash
    first, last = state["labelled"][-1], state["labelled"][0]
    copy.senses.label("mouse", first["place"], None)
    copy.senses.label("mouse", last["place"], "pet")
    after = copy.reload().senses.labelling("mouse")
    assert [sense["name"] for sense in after["senses"]] == [*(sense["name"] for sense in state["senses"]), "pet"]
    copy.senses.tag()
    labelled = copy.senses.uses("mouse").query("labelled").set_index("place")["sense"].to_dict()
    assert labelled == {use["place"]: use["sense"] for use in state["labelled"][1:-1]} | {last["place"]: "pet"}
    with pytest.raises(InputError, match="does not stand at place"):
        copy.senses.label("mouse", last["place"] + 1, "pet")


def test_the_later_label_counts_whether_it_was_imported_or_given_by_hand(copy, tmp_path):
    place = copy.senses.uses("mouse")["place"][0]
    copy.senses.to_label("mouse", 1).assign(sense="imported").to_csv(tmp_path / "labels.csv")
    for act, expected in [
        (lambda: copy.senses.label("mouse", place, "first"), ["first"]),
        (lambda: copy.senses.add_labels(tmp_path / "labels.csv"), ["imported"]),
        (lambda: copy.senses.label("mouse", place, "last"), ["last"]),
        (lambda: copy.senses.label("mouse", place, None), []),
    ]:
        act()
        assert labels.stored(copy.folder)["sense"].tolist() == expected


def test_a_word_with_too_few_different_uses_is_refused(tmp_path):
    texts = corpora.texts(documents=8, years=(1900, 1910))
    texts["text"] += " " + "The zebra and the zebra. " * 3
    with driftgraph.run(tmp_path / "few", texts, period="decade", dimensions=8) as study:
        with pytest.raises(TooLittleDataError, match="too few different uses"):
            study.senses.induce("zebra")
        assert study.senses.induce(["zebra", "river"])["word"].unique().tolist() == ["river"]

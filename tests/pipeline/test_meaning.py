import errno
import re
import shutil
from unittest.mock import Mock

import lookalikes
import pytest

import driftgraph
from driftgraph.errors import InputError, StudyError, UnknownWordError
from driftgraph.present.methods import methods
from driftgraph.present.phrases import kind_sentence, verdict_sentence

SETTINGS = {"period": "decade", "dimensions": 32, "epochs": 1}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with driftgraph.run(tmp_path_factory.mktemp("meaning") / "study", lookalikes.texts(), **SETTINGS) as study:
        yield study


@pytest.fixture
def own(built, tmp_path):
    with driftgraph.Study(shutil.copytree(built.folder.path, tmp_path / "study")) as study:
        yield study


def rows(study, **options):
    return study.changes(None, **options).set_index("word")


@pytest.mark.parametrize("between", [None, (1920, 1930)])
def test_only_the_new_sense_is_changed_and_each_lookalike_has_its_kind(built, between):
    found = rows(built, between=between)
    assert found["kind"][list(lookalikes.KINDS)].to_dict() == lookalikes.KINDS
    assert found.index[0] == "mouse" and found.index[found["verdict"] == "changed"].tolist() == ["mouse"]
    assert found["kind"].isna().any() and found["kind"].isna().equals(found["because"].isna())
    assert found["changed_at"]["mouse"] == 1930 and (found["moved_at"][list(lookalikes.KINDS)[1:]] == 1930).all()
    assert found.loc[found["verdict"] == "stable", ["changed_at", "shape"]].isna().all(axis=None)


def test_a_reader_can_check_the_reasons(built):
    because = rows(built)["because"]
    assert because["repair"] == "“budget repair”: 50% of later uses"
    assert re.fullmatch(rf"a name, as in “({'|'.join(lookalikes.GIVEN)}) Cash \w+”: 50% of later uses", because["cash"])
    assert re.fullmatch(r"a heading, .* as in “\w+ \[host: \d\d] \w+”: 50% of later uses", because["host"])
    assert because["arid"] == "stands for “acid” in about 50% of later uses"


def test_the_graph_and_the_story_say_into_what(built):
    told = built.word("mouse")
    assert set(told["new_use"].split(", ")) <= set(lookalikes.TOPICS[7])
    assert told["degree_low"] < told["degree"] < told["degree_high"] and told["degree"] > built.word("river")["degree"]
    assert told["first_use"]["period"] == "1930-1939" and told["new_use"] in kind_sentence(told)
    stored = built.cypher("MATCH (w:Word {study: $study, text: 'cash'}) RETURN w.kind AS kind, w.because AS because")
    assert stored.iloc[0].tolist() == ["name", rows(built)["because"]["cash"]]


def test_the_page_of_a_lookalike_shows_it(built):
    told = built.word("repair")
    assert told["drivers"]["after"][0]["word"] == "budget" and "budget" in told["examples"]["after"][0]["left"]
    assert "as part of a phrase" in verdict_sentence(told)


def test_lookalikes_are_listed_by_kind(built, cli):
    assert cli("changes", built.folder.path, "--kind", "name", "--format", "json")[0]["word"] == "cash"
    assert "“budget repair”: 50%" in cli("changes", built.folder.path, "--kind", "phrase")
    with pytest.raises(InputError, match="no kind 'slogan'"):
        built.changes(kind="slogan")


def test_turnover_and_neighbors_have_no_ocr_noise_and_no_lost_hyphen(built):
    moved = set(built.turnover(None)["word"])
    assert "radar" in moved and not moved & {"q", "police-station"}
    assert not len(built.cypher("MATCH (:State {study: $study})-[:NEIGHBOR]->(n:State {word: 'q'}) RETURN n.word"))


def test_info_reports_the_formulae(built):
    info = built.info()
    assert [(each["first"], "[host: " in each["example"]) for each in info["formulae"]] == [("1930-1939", True)]
    assert info["formulae"][0]["uses"] == pytest.approx(120, rel=0.2)
    assert [each["formulaic"] > 0 for each in info["scanning"]] == [False, False, True, True]


def test_an_overruled_kind_ranks_is_reported_and_outlives_a_rebuild(own, cli):
    before = rows(own)
    own.corrections.overrule({"Cash": "sense", "mouse": "name"})
    with driftgraph.run(own.folder.path, add=True, min_count=15) as rebuilt:
        after = rows(rebuilt)
        assert after["kind"][["cash", "mouse"]].tolist() == ["sense", "name"]
        assert after["score"]["cash"] > before["score"]["cash"] and after["score"]["mouse"] == 0
        assert after["verdict"]["mouse"] != "changed"
        assert "classed “cash” as sense, “mouse” as name" in rebuilt.ask(methods, "1")
    assert cli("overrule", own.folder.path, "auto", "mouse", "--format", "json")[0]["kind"] == "sense"


def test_an_excluded_phrase_is_left_out_until_that_is_undone(own, cli):
    path, before = own.folder.path, rows(own)
    assert cli("exclude", path, "budg* repair", "--format", "json") == [
        {"text": "budg* repair", "correction": "excluded"}
    ]
    told = own.word("repair")
    assert told["because"].startswith("excluded by the researcher") and told["because"].endswith("50% of later uses")
    assert not any("budget" in each["left"] for each in told["examples"]["after"])
    assert "budg* repair" in cli("exclude", path) and "budg* repair" in cli("info", path)
    assert not len(own.corrections.exclude("budg* repair", undo=True)) and rows(own).equals(before)


@pytest.mark.parametrize(
    ("wrong", "error", "message"),
    [
        (lambda corrections: corrections.overrule({"mouse": "slogan"}), InputError, "no kind 'slogan'"),
        (lambda corrections: corrections.overrule({"moose": "name"}), UnknownWordError, "mouse"),
        (lambda corrections: corrections.overrule({"mouse": None}), InputError, "nothing to undo"),
        (lambda corrections: corrections.exclude("repair budget"), InputError, "occurs nowhere"),
        (lambda corrections: corrections.exclude("budget repair", undo=True), InputError, "is not excluded"),
    ],
)
def test_a_wrong_correction_changes_nothing(built, wrong, error, message):
    before = built.folder.manifest()
    with pytest.raises(error, match=message):
        wrong(built.corrections)
    assert built.folder.manifest() == before


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")], ids=repr)
def test_a_correction_that_fails_does_not_come_back_with_the_next(own, failure, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, StudyError)):
        patch.setattr("driftgraph.storage.folder.Folder.commit", Mock(side_effect=failure))
        own.corrections.overrule({"mouse": "name"})
    assert own.corrections.table().empty
    assert own.corrections.exclude("budget repair")["text"].tolist() == ["budget repair"]
    assert rows(own)["kind"]["mouse"] == "sense"

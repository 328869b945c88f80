"""Studies that a release stored open whole. None of their inputs exists any more."""

import shutil
from pathlib import Path

import pytest
from studies import build, small_texts

import driftgraph

FIXTURES = Path(__file__).parents[1] / "fixtures"
WITH_LABELS = ["format-1", "format-2"]


@pytest.fixture
def stored(tmp_path):
    for archive in FIXTURES.glob("format-*.tar.xz"):
        shutil.unpack_archive(archive, tmp_path)
    return tmp_path


def everything_in(path):
    return {file: file.is_file() and file.read_bytes() for file in path.rglob("*")}


@pytest.mark.parametrize("name", WITH_LABELS)
def test_it_is_read_whole_and_not_written_to(stored, name):
    before = everything_in(stored / name)
    with driftgraph.Study(stored / name) as study:
        assert study.changes().loc[0, ["word", "verdict", "changed_at"]].tolist() == ["mouse", "changed", 1930]
        assert {sense["name"] for sense in study.word("mouse")["senses"]} >= {"animal", "device"}
        assert len(study.concordance("mouse", top=None)) == 288
        assert study.changes(between=(1910, 1940), verdict="changed")["word"].tolist() == ["mouse"]
        assert len(study.weak_links(None)) == 34
        assert len(study.cypher("sense_shares", {"word": "mouse"})) == len(study.senses.shares("mouse"))
        assert study.turnover()["word"][0] == "radar"
        assert study.dynamics(3)["neighbors"] == 3 and study.forecast("river")["neighbors"]
        study.export(stored / "out")
        study.report(stored / "report.html", top=1)
    assert everything_in(stored / name) == before


@pytest.mark.parametrize("name", WITH_LABELS)
def test_it_can_be_analyzed_tagged_and_added_to(stored, name):
    with driftgraph.Study(stored / name) as study:
        changes = study.changes(None)
        assert study.analyze(neighbors=3).changes(None).equals(changes)
        assert set(study.senses.tag()["sense"]) == {"animal", "device"}
        build(stored / name, small_texts(1, [1950]), add=True)
        assert (study.info()["documents"], study.info()["settings"]["dimensions"]) == (112, 8)
        assert len(study.concordance("mouse", top=None)) == 288 + 48
        assert set(study.senses.shares("mouse")["sense"]) >= {"animal", "device"}


def test_format_1_keeps_its_lemmas_tags_spellings_and_terms(stored):
    with driftgraph.Study(stored / "format-1-tagged") as study:
        words, quotes = study.snapshot.words, study.concordance("mouse", top=None)
        build(study.folder.path, add=True, seed=1)
        columns = ["text", "count", "word_class"]
        assert study.snapshot.words[columns].equals(words[columns])
        assert study.concordance("mouse", top=None).equals(quotes) and "mice" in set(quotes["target"])
        build(study.folder.path, small_texts(1, [1950]), add=True)
        assert len(study.concordance("stream", 1950, top=None)) == 48
        (term,) = (text for text in study.snapshot.corpus.words["text"] if "_" in text)
        assert len(study.concordance(term, 1950, top=None)) > 0


def test_format_1_keeps_its_imported_vectors(stored):
    with driftgraph.Study(stored / "format-1-vectors") as study:
        slope = study.decay()["slope"]
        build(study.folder.path, add=True)
        assert study.decay()["slope"] == pytest.approx(slope, abs=1e-5) and study.info()["words"] == 60

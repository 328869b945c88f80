"""Studies that a release stored open whole. None of their inputs exists any more."""

import json
import shutil
from pathlib import Path

import pytest
from studies import answers, build, small_texts

import driftgraph
from driftgraph.errors import StudyError
from driftgraph.present.methods import methods
from driftgraph.storage import labels, migrations

FIXTURES = Path(__file__).parents[1] / "fixtures"
WITH_LABELS = ["format-1", "format-2"]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    for archive in FIXTURES.glob("format-*.tar.xz"):
        shutil.unpack_archive(archive, folder)
    return folder


@pytest.fixture
def stored(unpacked, tmp_path):
    return shutil.copytree(unpacked, tmp_path / "stored")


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
        assert words[columns].merge(study.snapshot.words[columns]).equals(words[columns])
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


@pytest.mark.parametrize("name", ["format-1", "format-1-vectors", "format-2"])
def test_undo_brings_back_results_that_only_an_earlier_release_could_make(stored, name):
    before = answers(stored / name)
    with driftgraph.Study(build(stored / name, add=True, seed=1)) as study:
        study.undo()
        assert answers(stored / name) == before
        assert study.analyze(neighbors=3).dynamics()["neighbors"] == 3


@pytest.mark.parametrize("name", ["format-2-corrected", "format-3"])
def test_corrections_and_comparisons_are_kept(stored, name):
    """The study of format 2 also has an overruling of "mouse" in its file, which was interrupted."""
    in_force = [["river", "name"], ["the mouse", "excluded"]]
    with driftgraph.Study(stored / name) as study:
        assert study.corrections.table().to_numpy().tolist() == in_force
        assert len(study.cypher("group_differences", {"top": 1})) == 1
        build(stored / name, add=True, seed=1)
        assert study.corrections.table().to_numpy().tolist() == in_force
        assert study.changes(words=["mouse", "river"])["kind"].tolist() == ["sense", "name"]


def test_format_2_falls_back_on_its_file_of_corrections_and_does_not_pass_over_a_damaged_one(stored):
    path = stored / "format-2-corrected"
    shutil.rmtree(next(path.glob("stages/meaning-*")))
    assert driftgraph.Study(path).snapshot.manifest.corrections.excluded == ("the mouse",)
    (path / "labels/corrections.json").write_text('{"kinds": ')
    with pytest.raises(StudyError, match=r"corrections\.json is damaged"):
        driftgraph.Study(path)


def test_labels_that_are_imported_into_an_earlier_format_are_withdrawn_and_its_own_stay(stored, cli):
    with driftgraph.Study(stored / "format-2") as study:
        own = labels.stored(study.folder)
        study.senses.to_label("river", 12).assign(sense=["one", "two"] * 6).to_csv(stored / "new.csv", index=False)
        cli("senses", "tag", study.folder.path, stored / "new.csv")
        study.undo()
        assert len(own) and labels.stored(study.folder).equals(own)


def test_format_3_keeps_its_way_back(stored):
    with driftgraph.Study(stored / "format-3") as study:
        assert (study.undo(), study.info()["documents"]) == ("replacing texts (from 64 to 60 studied)", 64)


def test_what_an_earlier_format_lacks_is_made_when_needed_and_once(stored, monkeypatch, tmp_path):
    monkeypatch.setattr("driftgraph.storage.cache.user_cache_path", lambda name: tmp_path / name)
    path, converted = stored / "format-2-corrected", tmp_path / "driftgraph/converted"
    with driftgraph.Study(path) as study:
        own = study.changes(words="mouse")
        assert study.info()["format_version"] == 2 and not list(converted.glob("*-*"))
        assert study.changes(words="mous?")["score"][0] == pytest.approx(own["score"][0])
        assert len(list(converted.glob("*-*"))) == 3

    for stage in ("usage.UsageStage", "meaning.MeaningStage", "use_filter.FilterStage"):
        monkeypatch.setattr(f"driftgraph.pipeline.stages.{stage}.make", None)
    with driftgraph.Study(path) as study:
        assert study.changes(words="mous?")["kind"][0] == "sense"
        study.analyze(neighbors=3)
    shutil.rmtree(converted)
    with driftgraph.Study(path) as study:
        assert study.changes(words="mous?")["kind"][0] == "sense" and study.info()["format_version"] == 3
        assert not list(converted.glob("*-*"))


@pytest.mark.parametrize("name", WITH_LABELS)
def test_it_answers_what_must_be_measured_or_counted_and_can_be_shared(stored, name):
    with driftgraph.Study(stored / name) as study:
        ranking = study.changes(None)
        assert study.word("the mouse")["count"] > 0 and study.robustness("mouse", runs=2)["of"][0] == 2
        assert len(study.trends()) and len(study.keywords("genre", "news")) and len(study.groups("genre"))
        assert study.changes(None).equals(ranking) and study.info()["last_change"] is None
        study.share(stored / "copy")
    assert driftgraph.Study(stored / "copy").changes(None).equals(ranking)
    assert not list((stored / "copy").rglob("excluded.npy"))


def test_a_ranking_without_kinds_is_described_as_it_was_made(stored):
    with driftgraph.Study(stored / "format-1") as study:
        assert "ordinary drift" in study.ask(methods, "0") and "Near-copies" not in study.ask(methods, "0")
        for ask in (lambda: study.changes(kind="sense"), lambda: study.corrections.overrule({"mouse": "name"})):
            with pytest.raises(StudyError, match="--add"):
                ask()


def test_a_damaged_study_of_an_earlier_format_is_named_and_mended(stored, monkeypatch, tmp_path):
    monkeypatch.setattr("driftgraph.storage.cache.user_cache_path", lambda name: tmp_path / name)
    next((stored / "format-2").glob("stages/pooled-*/vectors.npy")).unlink()
    with driftgraph.Study(stored / "format-2") as study:
        with pytest.raises(StudyError, match="driftgraph analyze"):
            study.word("mous?")
        assert study.analyze().changes(words="mous?")["kind"][0] == "sense"


def test_studies_that_differ_in_settings_or_corrections_share_no_converted_stage(stored):
    path = stored / "format-2"
    old = json.loads((path / "driftgraph.json").read_text())
    other = old | {"settings": old["settings"] | {"cluster": "genre"}}
    names = {migrations.converted(each, 2, path / "stages")["stages"]["filter"] for each in (old, other)}
    shutil.rmtree(next(path.glob("stages/meaning-*")))
    (path / "labels/corrections.json").write_text('{"excluded": ["the mouse"]}')
    assert len(names | {migrations.converted(old, 2, path / "stages")["stages"]["filter"]}) == 3


def test_the_scores_of_two_methods_never_stand_in_one_table(stored):
    with driftgraph.Study(stored / "format-1") as study:
        word, pattern = study.changes(words=["mouse", "mous?"])["score"]
        assert word == pytest.approx(pattern) and study.robustness("mouse", runs=2)["same_kind"][0] == 2

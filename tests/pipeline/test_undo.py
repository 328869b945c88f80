"""`undo` returns to the version before the last change, whatever that was, from the little that is kept for it."""

import shutil

import pytest
from studies import answers, build, documents, small_texts

import driftgraph
from driftgraph.errors import StudyError
from driftgraph.storage import labels
from driftgraph.storage.folder import Folder

# A change, what it is called, and the kinds of stage that must be kept to take it back.
CHANGES = {
    "add": (lambda s: build(s.folder.path, small_texts(1, [1950]), add=True), "adding texts (from 64 to 80 studied)"),
    "replace": (
        lambda s: build(s.folder.path, small_texts()[1:], replace=True),
        "replacing texts (from 64 to 63 studied)",
        "texts",
    ),
    "where": (lambda s: build(s.folder.path, add=True, where="genre=news"), "changing the setting where"),
    "one period": (lambda s: build(s.folder.path, add=True, period="none"), "changing the setting period"),
    "analyze": (lambda s: s.analyze(neighbors=3), "changing the setting neighbors"),
    "overrule": (lambda s: s.corrections.overrule({"mouse": "name"}), "overruling the kind of “mouse”"),
    "exclude": (lambda s: s.corrections.exclude("the mouse"), "excluding “the mouse”"),
    "induce": (lambda s: s.senses.induce("river"), "finding the senses of “river”"),
}


def version(path):
    """All that a study is. Its stages are named by what they were made from."""
    manifest = Folder(path).manifest()
    with driftgraph.Study(path) as study:
        return manifest.content, manifest.given, answers(path), study.senses.shares().to_json()


def kept_for_undo(path):
    on_disk = {stage.name for stage in (path / "stages").glob("*-*")}
    return sorted(name.partition("-")[0] for name in on_disk - Folder(path).manifest().stage_names)


@pytest.mark.parametrize("name", CHANGES)
def test_any_change_is_undone_and_only_texts_are_kept_for_that(small, name, cli):
    (change, called, *kept), before = CHANGES[name], version(small)
    with driftgraph.Study(small) as study:
        assert study.info()["last_change"] is None
        change(study)
        assert (study.info()["last_change"], kept_for_undo(small)) == (called, kept)
    assert cli("undo", small, "--format", "json") == {"undone": called}
    assert version(small) == before


def test_a_second_undo_brings_back_texts_that_have_no_other_copy_and_the_pooled_space_that_they_had(small):
    grown = version(build(small, small_texts(1, [1940])[:3], add=True))
    build(small, small_texts(2), replace=True)
    assert kept_for_undo(small) == ["pooled", "texts", "texts"]
    replaced = version(small)
    with driftgraph.Study(small) as study:
        for expected in (grown, replaced):
            study.undo()
            assert version(small) == expected


def test_a_question_or_a_command_that_changes_nothing_leaves_the_way_back(small):
    with driftgraph.Study(build(small, small_texts(1, [1950]), add=True)) as study:
        study.groups("genre")
        study.analyze()
        build(small, add=True)
        assert study.undo().startswith("adding texts")
    assert documents(small) == 64


def test_a_tagging_is_undone_with_the_labels_that_it_imported(small, tmp_path, cli):
    def tag(*names):
        uses.assign(sense=list(names) * 6).to_csv(tmp_path / "labels.csv", index=False)
        cli("senses", "tag", small, tmp_path / "labels.csv")

    def tagged():
        return set(study.senses.shares("river").query("kind == 'tagged'")["sense"])

    with driftgraph.Study(small) as study:
        uses = study.senses.to_label("river", 12)
        tag("right", "true")
        tag("wrong", "false")
        assert (study.undo(), tagged()) == ("importing a table of labels; tagging again", {"right", "true"})
        study.undo()
        assert tagged() == {"wrong", "false"}
        study.undo()
        build(small, add=True, seed=1)
        assert tagged() == {"right", "true"}
    assert len(list((small / "labels").glob("*.csv"))) == 2


def test_labels_whose_tagging_failed_are_listed_and_can_be_withdrawn(small, tmp_path, cli):
    with driftgraph.Study(small) as study:
        study.senses.to_label("river", 12).assign(sense=["one", "two"] * 6).to_csv(tmp_path / "labels.csv", index=False)
        cli("senses", "tag", small, tmp_path / "labels.csv", "--encoder", tmp_path / "no model", fails=True)
        assert study.undo() == "importing a table of labels"
        assert labels.stored(study.folder).empty


def test_ingest_and_analyze_are_one_change(small):
    before = version(small)
    with driftgraph.Study(build(small, small_texts(2), replace=True, analyze=False)) as study:
        assert study.analyze().undo() == "replacing texts (from 64 to 64 studied)"
    assert version(small) == before


def test_a_list_that_was_edited_under_its_old_name_comes_back(small, tmp_path):
    (spelling := tmp_path / "spelling.csv").write_text("variant,standard\nriver,stream\n")
    build(small, add=True, spelling=spelling)
    spelling.write_text("variant,standard\nriver,brook\n")
    with driftgraph.Study(build(small, add=True, spelling=spelling)) as study:
        spelling.unlink()
        assert (study.undo(), study.word("river")["word"]) == ("changing the setting spelling", "stream")


def test_vectors_that_were_added_are_taken_out_again(reference, tmp_path):
    files = reference.export(tmp_path / "out", "vectors")
    files = [shutil.copy(file, tmp_path / file.name) for file in files]
    driftgraph.run(tmp_path / "s", *files[:4]).close()
    before = answers(tmp_path / "s")
    with driftgraph.run(tmp_path / "s", *files[4:], add=True) as study:
        assert study.undo() == "adding vectors"
    assert answers(tmp_path / "s") == before


def test_undo_follows_the_study_into_its_database_and_back(small, database):
    before = answers(small)
    with driftgraph.Study(build(small, add=True, **database)) as study:
        build(small, small_texts(1, [1950]), add=True)
        study.undo()
        assert (answers(small), study.snapshot.database_problem) == (before, None)
        if database:
            build(small, add=True, embedded=True)
            assert (study.undo(), study.info()["database"]) == ("moving the study into its folder", database["neo4j"])


def test_what_cannot_be_undone_is_said_and_changes_nothing(small):
    with driftgraph.Study(small) as study:
        with pytest.raises(StudyError, match="nothing to undo"):
            study.undo()
        (texts,) = small.glob("stages/texts-*/documents.arrow")
        replaced = version(build(small, small_texts(2), replace=True))
        texts.unlink()
        with pytest.raises(StudyError, match=r"cannot be undone.*documents\.arrow is missing"):
            study.undo()
    assert version(small) == replaced


def test_comparisons_that_the_change_left_alone_stay(small):
    with driftgraph.Study(small) as study:
        study.groups("genre")
        study.corrections.overrule({"mouse": "topic"})
        study.undo()
        assert len(study.cypher("group_differences", {"top": 1})) == 1


def test_overruling_before_the_analysis_is_refused_and_leaves_nothing_to_undo(tmp_path):
    with driftgraph.Study(build(tmp_path / "study", small_texts(), analyze=False)) as study:
        with pytest.raises(StudyError, match="not analyzed"):
            study.corrections.overrule({"river": "name"})
        assert study.corrections.table().empty and study.info()["last_change"] is None

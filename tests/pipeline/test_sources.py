"""A study owns its texts: adding removes none, replacing any needs leave, and no input is needed twice."""

import shutil

import pandas as pd
import pytest
from studies import QUICK, answers, build, documents, small_texts

import driftgraph
from driftgraph.errors import InputError, StudyError


@pytest.fixture
def download(tmp_path):
    small_texts().to_csv(tmp_path / "download.csv", index=False)
    return tmp_path / "download.csv"


def test_adding_a_new_download_under_the_old_name_keeps_the_old_texts(tmp_path, download):
    study = build(tmp_path / "s", download)
    small_texts(1, [1950]).to_csv(download, index=False)
    build(study, download, add=True)
    assert documents(study) == 80


def test_a_download_that_overlaps_adds_only_what_is_new(tmp_path, download, cli):
    study, both = build(tmp_path / "s", download), pd.concat([small_texts(), small_texts(1, [1950, 1960])])
    both[16:].to_csv(download, index=False)
    build(study, download, add=True)
    both.to_csv(tmp_path / "both.csv", index=False)
    assert answers(study) == answers(build(tmp_path / "fresh", tmp_path / "both.csv"))
    build(study, download, add=True)
    build(study, both, add=True)
    assert documents(study) == 96


def test_a_narrower_where_hides_texts_and_loses_none(tmp_path, download):
    study = build(tmp_path / "s", download)
    download.unlink()
    before = answers(study)
    assert documents(build(study, add=True, where="genre=news")) == 32
    assert answers(build(study, add=True, where="")) == before


def test_replacing_even_one_text_needs_leave_and_is_counted(small, tmp_path, cli, capsys):
    small_texts()[1:].to_csv(other := tmp_path / "other.csv", index=False)
    assert "1 of the 64 texts" in (message := cli("run", small, other, fails=True)) and "--replace" in message
    assert documents(small) == 64
    small_texts()[6:].to_json(tmp_path / "other.jsonl", orient="records", lines=True)
    with driftgraph.show_progress():
        build(small, tmp_path / "other.jsonl", replace=True)
    assert "removed: 6 of the 64 texts" in capsys.readouterr().err
    assert documents(build(small, small_texts(5), replace=True)) == 64


def test_a_moved_study_needs_neither_its_inputs_nor_its_lists(tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "spelling.csv").write_text("variant,standard\nriver,stream\n")
    small_texts().to_csv(project / "texts.csv")
    build(project / "s", project / "texts.csv", small_texts(1, [1950]), spelling=project / "spelling.csv")
    study = shutil.move(project / "s", tmp_path / "moved")
    shutil.rmtree(project)
    with driftgraph.run(study, small_texts(2, [1960]), add=True) as grown:
        assert grown.info()["documents"] == 96
        assert grown.word("river")["word"] == "stream"
        uses = grown.senses.to_label("mouse", 12)
        uses.assign(sense=["old"] * 6 + ["new"] * 6).to_csv(tmp_path / "labels.csv", index=False)
        grown.senses.add_labels(tmp_path / "labels.csv")
        assert set(grown.senses.tag()["sense"]) == {"old", "new"}


def test_reading_in_another_way_needs_the_input_and_says_so(tmp_path, download):
    study = build(tmp_path / "s", download)
    download.unlink()
    with pytest.raises(InputError, match=r"--date-column changes how .*download\.csv is gone"):
        build(study, add=True, date_column="year")
    assert documents(study) == 64


def test_a_study_and_its_outputs_inside_the_input_folder_are_not_read(tmp_path, download):
    with driftgraph.run(tmp_path / "s", tmp_path, **QUICK) as study:
        study.export(tmp_path / "results")
        study.report(tmp_path / "report.html", top=0)
    before = answers(tmp_path / "s")
    assert answers(build(tmp_path / "s", tmp_path)) == before
    assert before[0]["documents"] == 64


def test_a_mistyped_input_keeps_the_stages_of_an_interrupted_run(tmp_path, download, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("driftgraph.pipeline.stages.usage.UsageStage.make", interrupt)
        build(tmp_path / "s", download)
    finished = set((tmp_path / "s/stages").glob("period-*"))
    with pytest.raises(InputError, match="does not exist"):
        build(tmp_path / "s", tmp_path / "donwload.csv")
    assert len(finished) == 4 and set((tmp_path / "s/stages").glob("period-*")) == finished
    with pytest.raises(InputError, match="does not exist"):
        build(tmp_path / "new", tmp_path / "donwload.csv")
    assert not (tmp_path / "new").exists()


def test_vectors_are_held_too(tmp_path, reference):
    files = reference.export(tmp_path / "out", "vectors")
    files = [shutil.copy(file, tmp_path / file.name) for file in files]
    driftgraph.run(tmp_path / "s", *files[:4]).close()
    driftgraph.run(tmp_path / "fresh", *files, paper=True).close()
    for file in files[:4]:
        file.unlink()
    build(tmp_path / "s", *files[4:], add=True)
    assert answers(build(tmp_path / "s", add=True, paper=True)) == answers(tmp_path / "fresh")
    with pytest.raises(StudyError, match="--replace"):
        build(tmp_path / "s", small_texts())

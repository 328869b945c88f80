"""Outputs are whole or absent, and replace only what driftgraph wrote."""

import pytest

from driftgraph.errors import OutputError
from driftgraph.storage.outputs import write_files


def test_a_report_needs_its_suffix(reference, tmp_path, cli):
    (corpus := tmp_path / "corpus.csv").write_text("year,text\n")
    assert ".html" in cli("report", reference.folder.path, corpus, fails=True)
    assert corpus.read_text() == "year,text\n"


def test_an_export_replaces_its_own_files_and_no_others(reference, tmp_path):
    (tmp_path / "changes.csv").write_text("mine")
    with pytest.raises(OutputError, match=r"changes\.csv exists"):
        reference.export(tmp_path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("changes.csv", "mine")]
    (tmp_path / "changes.csv").unlink()
    reference.export(tmp_path)
    reference.export(tmp_path, words="mouse")
    assert len((tmp_path / "changes.csv").read_text(encoding="utf-8").splitlines()) == 2
    (tmp_path / "changes.csv").write_text("with my notes")
    with pytest.raises(OutputError, match="has changed since"):
        reference.export(tmp_path)


def test_a_figure_does_not_replace_a_strange_picture(reference, tmp_path):
    (tmp_path / "photo.png").write_text("mine")
    with pytest.raises(OutputError):
        reference.figure("decay").save(tmp_path / "photo.png")
    assert (tmp_path / "photo.png").read_text() == "mine"


def test_a_failed_write_leaves_the_last_good_files(tmp_path):
    def half(file):
        file.write_text("hal")
        raise OSError(28, "No space left on device")

    write_files(tmp_path, dict.fromkeys("ab", lambda file: file.write_text("good")))
    with pytest.raises(OutputError, match="No space left"):
        write_files(tmp_path, {"a": lambda file: file.write_text("new"), "b": half})
    assert {file.name: file.read_text() for file in tmp_path.glob("[!.]*")} == {"a": "good", "b": "good"}
    assert not any(each.is_dir() for each in tmp_path.iterdir())

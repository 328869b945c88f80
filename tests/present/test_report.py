"""What is passed on: the report and the workbook."""

import zipfile

import pandas as pd
import pytest
import studies

import driftgraph


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """A study from a folder with a telling name, with a row that earns a warning."""
    folder = tmp_path_factory.mktemp("private") / "Jane Doe"
    folder.mkdir()
    texts = studies.small_texts().astype({"year": object})
    texts.loc[0, "year"] = None
    texts.drop(columns="title").to_csv(folder / "texts.csv", index=False)
    (folder / "spelling.txt").write_text("mice,mouse")
    with driftgraph.Study(
        studies.build(folder / "study", folder / "texts.csv", spelling=folder / "spelling.txt")
    ) as study:
        assert "Jane Doe" in str(study.info()["warnings"])
        yield study


def test_nothing_that_is_passed_on_holds_a_local_path(private, tmp_path, cli):
    private.report(tmp_path / "report.html")
    for kind in ("csv", "xlsx", "graphml", "semeval"):
        private.export(tmp_path, kind, ["mouse"])
    private.figure("trajectory", "mouse").save(tmp_path / "mouse.svg")
    cli("concordance", private.folder.path, "mouse", "--out", tmp_path / "lines.csv")
    assert pd.read_csv(tmp_path / "lines.csv")["source"][0].startswith("texts.csv")
    with zipfile.ZipFile(tmp_path / "changes.xlsx") as book:
        book.extractall(tmp_path / "book")
    assert [file.name for file in tmp_path.rglob("*") if file.is_file() and b"Jane" in file.read_bytes()] == []


def test_the_workbook_explains_every_column(reference, tmp_path):
    (file,) = reference.export(tmp_path / "all.xlsx")
    sheets = pd.read_excel(file, sheet_name=None, engine="calamine")
    codebook, about = sheets.pop("codebook"), sheets.pop("about")
    assert {"changes", "trajectories", "trends", "periods"} <= set(sheets) and about["topic"][0] == "methods"
    assert codebook["meaning"].notna().all()
    for name, sheet in sheets.items():
        assert codebook["column"][codebook["table"] == name].dropna().tolist() == list(sheet)
    mouse = sheets["trajectories"].query("word == 'mouse'")
    assert mouse["position"].tolist() == pytest.approx(
        [each["position"] for each in reference.word("mouse")["trajectory"]]
    )


def test_an_export_of_words_takes_queries(reference, tmp_path):
    reference.export(tmp_path, "csv", ["Mouse", "the river"])
    for name, column in (("changes", "word"), ("trajectories", "word"), ("trends", "word"), ("collocates", "query")):
        assert set(pd.read_csv(tmp_path / f"{name}.csv")[column]) == {"mouse", "the river"}


def test_the_report_shows_kinds_and_tells_of_queries(reference, tmp_path):
    reference.report(tmp_path / "report.html", ["mouse", "the river"])
    page, top = (tmp_path / "report.html").read_text(encoding="utf-8"), reference.changes(1).iloc[0]
    assert f"<td>sense</td><td>{top['old_use']} → {top['new_use']}</td>" in page and "matches the river" in page

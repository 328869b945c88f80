"""Visitors learn nothing of the folders on the computer that serves a study."""

import io
import shutil
import zipfile

import pytest
import studies
from starlette.testclient import TestClient

import driftgraph
from driftgraph.web.app import create_app

SECRET = "private-folder"
ARGUMENTS = {"word": "mouse", "query": "mouse", "other": "river", "field": "genre", "place": 3, "typed": "mou"}


def of_texts(folder, reference):
    studies.small_texts().drop(columns="title").to_csv(folder / "texts.csv", index=False)
    (folder / "undated.csv").write_text("year,text\n1910,The river.\n,No date.\n")
    (folder / "spelling.csv").write_text("variant,standard\nstream,river\n")
    studies.build(folder / "s", folder / "texts.csv", folder / "undated.csv", spelling=folder / "spelling.csv")


def of_vectors(folder, reference):
    files = reference.export(folder / "vectors", "vectors")
    header, *rows = files[0].read_text().splitlines()
    files[0].write_text("\n".join([header, *rows[:-1], rows[0], ""]))  # a word twice, which a warning tells
    driftgraph.run(folder / "s", files).close()


def damaged(folder, reference):
    shutil.copytree(reference.folder.path, folder / "s")
    for stage in ("corpus", "usage", "graph"):
        shutil.rmtree(next(folder.glob(f"s/stages/{stage}-*")))


def unpacked(content):
    if not content.startswith(b"PK"):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize("make", [of_texts, of_vectors, damaged])
def test_no_route_names_a_local_folder(make, reference, tmp_path):
    (tmp_path / SECRET).mkdir()
    make(tmp_path / SECRET, reference)
    app = create_app(tmp_path / SECRET / "s")
    visitor, told = TestClient(app, "http://localhost"), {}
    for path, methods in app.openapi()["paths"].items():
        if "get" in methods and "figures" not in path:
            address = path.format(word="mouse")
            wanted = {each["name"] for each in methods["get"].get("parameters", ()) if each["required"]}
            answer = visitor.get(address, params={name: ARGUMENTS.get(name, "1910") for name in wanted})
            told[address] = unpacked(answer.content)
    assert [address for address, content in told.items() if SECRET.encode() in content] == []
    if make is of_texts:
        assert b'"source":"texts.csv, ' in told["/api/concordance"] and b'"spelling.csv"' in told["/api/info"]
    if make is damaged:
        assert b"driftgraph analyze s" in told["/api/concordance"]

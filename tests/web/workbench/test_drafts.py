"""Uploads stay inside the app's folder, within its limits."""

from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.testclient import TestClient

from driftgraph.declare import declared
from driftgraph.errors import InputError
from driftgraph.settings import Settings
from driftgraph.web.access import OWNER_HEADER
from driftgraph.web.workbench.app import create_app
from driftgraph.web.workbench.drafts import UPLOADS, Draft, Limits

TABLE = "when,said\n1900,The old mouse ran.\n1950,The new mouse clicked.\n"


@pytest.fixture
def app(tmp_path):
    made = create_app(tmp_path / "shelf", "the-token", Limits(files=3, bytes=2_000_000))
    headers = {OWNER_HEADER: "1", "Authorization": "Bearer the-token"}
    with TestClient(made, "http://localhost", headers=headers, client=("127.0.0.1", 50000)) as client:
        client.draft = f"/api/drafts/{client.post('/api/drafts').json()['draft']}"
        client.upload = lambda name, content: client.put(f"{client.draft}/files/{name}", content=content)
        yield client


def files_below(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("name", ["../a.txt", "a/../../b.txt", "/a.txt", "..\\a.txt", "C:a.txt", "nul.txt", "a\0.txt"])
def test_a_name_cannot_lead_out_of_its_draft(app, tmp_path, name):
    assert "cannot name a file" in app.upload(quote(name, safe=""), "text").json()["detail"]
    assert files_below(tmp_path) == []


@given(st.text("./\\: aC~"))
def test_any_accepted_path_lies_below_the_draft(tmp_path_factory, name):
    draft = Draft(tmp_path_factory.getbasetemp() / "no draft", Limits())
    try:
        path = draft.path(name)
    except InputError:
        return
    assert draft.texts.resolve() in path.resolve().parents


def test_the_limits_are_stated_and_kept(app, tmp_path):
    assert app.get("/api/form").json()["limits"] == {"files": 3, "bytes": 2_000_000}
    assert app.upload("folder/large.txt", "a" * 1_500_000).status_code == 200
    assert "over the limit" in app.upload("more.txt", "a" * 600_000).json()["detail"]
    assert [app.upload(name, "a").status_code for name in ("a.txt", "a.txt", "b.txt", "c.txt")] == [200, 400, 200, 400]
    app.delete(f"{app.draft}/files/folder")
    assert app.upload("more.txt", "a" * 600_000).status_code == 200
    assert [entry["name"] for entry in app.get(app.draft).json()] == ["a.txt", "b.txt", "more.txt"]
    app.delete(app.draft)
    assert not (tmp_path / "shelf" / UPLOADS).exists()


def test_a_setting_can_name_only_an_uploaded_file(app, tmp_path):
    (tmp_path / "terms.txt").write_text("old mouse\n")
    app.upload("texts.csv", TABLE)

    def preview(**settings):
        settings |= {"text_column": "said", "date_column": "when"}
        return app.post(f"{app.draft}/preview", json={"settings": settings}).json()

    assert "cannot name a file" in preview(terms=str(tmp_path / "terms.txt"))["problem"]
    assert "Drop it too" in preview(terms="terms.txt")["problem"]
    app.upload("terms.txt", "old mouse\n")
    found = preview(terms="terms.txt")["preview"]
    assert found["documents"] == 2  # the list is not read as a text
    assert found["samples"][0]["source"].startswith("texts.csv")


@pytest.mark.parametrize("name", ["../outside", ".hidden", "taken", ""])
def test_a_study_needs_a_plain_name_that_is_free(app, tmp_path, name):
    (tmp_path / "shelf" / "taken").mkdir()
    answer = app.post("/api/builds", json={"study": name, "draft": app.draft.rpartition("/")[2]})
    assert (answer.status_code, app.get("/api/jobs").json()) == (400, [])
    assert app.get(f"/studies/{quote(name or 'none', safe='')}/api/info").status_code == 404


def test_the_form_has_every_declared_setting_once(app):
    sections = app.get("/api/form").json()["sections"]
    offered = [field["setting"]["name"] for section in sections for field in section["fields"]]
    assert sorted(offered) == sorted(each.name for each in declared(Settings))

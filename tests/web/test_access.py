"""Who may read a served study, and who may use the app."""

import sys
from pathlib import Path

import httpx
import pytest
from browsing import until
from selenium.webdriver import Keys
from serving import app_on, serving
from starlette.testclient import TestClient

from driftgraph.web.access import OWNER_HEADER
from driftgraph.web.app import create_app
from driftgraph.web.workbench.app import create_app as create_workbench

TOKEN = "open+sesame/=="
SIGNED = {"Authorization": f"Bearer {TOKEN}"}
HERE = {"base_url": "http://localhost:8000", "client": ("127.0.0.1", 50000)}


@pytest.fixture(scope="module")
def guarded(reference, tmp_path_factory):
    """A study with a token, and the file in which a stand-in for the user's browser notes what `--open` gave it."""
    opened = tmp_path_factory.mktemp("opened") / "address"
    browser = f'"{sys.executable}" -c "import sys; open(sys.argv[1], \'w\').write(sys.argv[2])" "{opened}" %s'
    with serving(reference.folder.path, "--token", TOKEN, "--open", env={"BROWSER": browser}) as client:
        client.opened = opened
        yield client


def test_another_host_name_is_refused_and_another_address_needs_a_token(client, reference, cli):
    assert client.get("/api/info", headers={"Host": "elsewhere.test"}).status_code == 400
    assert client.get("/api/info", headers={"Host": "localhost:8000"}).status_code == 200
    assert "needs a token" in cli("serve", reference.folder.path, "--host", "0.0.0.0", fails=True)


def test_the_token_is_taken_as_a_header_or_in_the_address_however_it_is_escaped(reference):
    client = TestClient(create_app(reference.folder.path, TOKEN), follow_redirects=False)
    assert [client.get(path).status_code for path in ("/", "/api/info", "/?token=no", "/healthz")] == [401] * 3 + [200]
    assert client.get("/api/info", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    for written in (TOKEN, "open%2Bsesame%2F%3D%3D"):
        client.cookies.clear()
        assert client.get(f"/word/mouse?color=sense&token={written}").headers["Location"] == "/word/mouse?color=sense"
        assert client.get("/api/info").status_code == 200
    assert client.get(f"http://testserver//elsewhere.test?token={TOKEN}").headers["Location"] == "/elsewhere.test"


def test_signing_in_keeps_the_address_and_another_study(page, guarded, reference):
    page.browser.get(f"{guarded.site}/compare?word=mouse")
    page.field("Token").send_keys("wrong", Keys.ENTER)
    page.one("[role=alert]", "not the right token")
    page.field("Token").send_keys(TOKEN, Keys.ENTER)
    page.one("h1", "Two words")
    assert page.address == "/compare?word=mouse"
    with serving(reference.folder.path, "--token", "another-token") as other:
        page.open(f"{other.site}/?token=another-token")
    assert page.open(f"{guarded.site}/").texts("h1") == ["toy"]
    page.browser.delete_all_cookies()


def test_open_signs_its_browser_in(page, guarded):
    address = until(lambda: guarded.opened.exists() and guarded.opened.read_text())
    assert (page.open(address).texts("h1"), page.address) == (["toy"], "/")
    page.browser.delete_all_cookies()


def test_serve_has_no_route_that_changes_or_lists_anything(reference):
    app = create_app(reference.folder.path, TOKEN)
    paths = app.openapi()["paths"]
    assert {path for path, methods in paths.items() if set(methods) != {"get"}} == {"/api/cypher", "/api/table"}
    visitor = TestClient(app, headers={"Authorization": f"Bearer {TOKEN}", OWNER_HEADER: "1"})
    answers = [visitor.get("/api/studies"), *(visitor.post(f"/api/{path}") for path in ("drafts", "labels", "demo"))]
    assert [answer.status_code for answer in answers] == [404] * 4


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://localhost:8001"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Host": "elsewhere.test"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
)
def test_only_the_apps_own_pages_may_list_or_change(tmp_path, headers):
    client = TestClient(create_workbench(tmp_path, TOKEN), headers=SIGNED | {OWNER_HEADER: "1"}, **HERE)
    refused = client.get("/api/studies", headers=headers), client.post("/api/drafts", headers=headers)
    assert {answer.status_code for answer in refused} <= {400, 403}
    assert list(tmp_path.iterdir()) == []
    assert client.post("/api/drafts", headers={"Origin": HERE["base_url"]}).status_code == 200


def test_a_form_or_another_machine_cannot_use_the_app_but_a_link_may_lead_to_it(tmp_path):
    app = create_workbench(tmp_path, TOKEN)
    client = TestClient(app, headers=SIGNED, **HERE)
    assert client.post("/api/drafts").status_code == 403
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status_code == 200
    elsewhere = TestClient(app, HERE["base_url"], headers=SIGNED, client=("192.0.2.1", 50000))
    assert elsewhere.get("/api/studies").status_code == 403


def test_another_account_on_the_computer_cannot_use_the_app(small):
    with app_on(small.parent) as app, app_on(small.parent) as restarted:
        stranger = httpx.Client(base_url=app.site, headers={OWNER_HEADER: "1"}, trust_env=False)
        asked = ["/", "/api/studies", "/api/jobs", "/studies/s/", "/studies/s/api/concordance?word=mouse"]
        assert {stranger.get(path).status_code for path in asked} == {401}
        assert {stranger.post(path).status_code for path in ("/api/drafts", "/studies/s/api/undo")} == {401}
        assert stranger.get(asked[1], headers=restarted.headers).status_code == 401
        assert "in the terminal" in stranger.get("/", headers={"Accept": "text/html"}).text
        assert stranger.get(app.entrance).headers["Location"] == "/"
        assert {stranger.get(path).status_code for path in asked} == {200}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not hand a browser its address as an argument")
def test_the_token_is_not_on_the_browsers_command_line(guarded):
    address = until(lambda: guarded.opened.exists() and guarded.opened.read_text())
    file = Path(address.removeprefix("file://"))
    assert ("token" in address, "token=" in file.read_text(), file.stat().st_mode & 0o077) == (False, True, 0)

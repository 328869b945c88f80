"""The running service: its API, its guards, and the explorer in a real browser."""

import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

import driftgraph
from driftgraph.present.figures.catalog import CHARTS

MARKUP = "<script>document.title='ran'</script><img src=x onerror=alert(1)>"


@contextmanager
def serving(path, *options):
    command = [sys.executable, "-m", "driftgraph", "serve", path, "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://[\d.:]+", process.stderr.readline())[0]
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                yield client
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def marked_up(texts, options, tmp_path_factory):
    """A study with senses, whose sentences and titles hold markup."""
    texts = texts.assign(
        title=texts["title"] + MARKUP, text=texts["text"].str.replace(r"(?i)mouse", "mouse <> &", regex=True)
    )
    with driftgraph.run(tmp_path_factory.mktemp("served") / "toy", texts, **options) as study:
        study.senses.induce(["mouse"])
        yield study


@pytest.fixture(scope="module")
def client(marked_up):
    with serving(marked_up.folder.path) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, client):
    page, faults = browser.new_page(base_url=str(client.base_url)), []
    page.on("console", lambda message: "404" in message.text or faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith((str(client.base_url), "file:")) or faults.append(sent.url))
    yield page
    assert faults == []
    assert page.title() != "ran"
    page.close()


def test_the_api_gives_the_studys_results_on_each_database(study):
    with serving(study.folder.path) as client:
        assert client.get("/healthz").json() == {"status": "ok"}
        page = client.get("/api/changes", params={"offset": 1, "limit": 2}).json()
        assert [row["word"] for row in page["items"]] == study.changes(3)["word"][1:].tolist()
        assert page["total"] == study.info()["words"]
        assert client.get("/api/words/Mouse").json()["changed_at"] == 1930
        assert client.get("/api/weak-links").json()["items"][0]["word"] == "mouse"
        answer = client.post("/api/cypher", json={"query": "MATCH (p:Period {study: $study}) RETURN count(p) AS n"})
        assert answer.json() == {"columns": ["n"], "rows": [[6]], "more": False}
        assert client.post("/api/cypher", json={"query": "MATCH (n) DETACH DELETE n"}).status_code == 400
        unknown = client.get("/api/words/mousse")
        assert (unknown.status_code, "Did you mean: mouse" in unknown.json()["detail"]) == (404, True)


@pytest.mark.parametrize(
    ("route", "total"),
    [
        ("changes?search=OUS&between=1900&between=1950", 1),
        ("turnover", 1),
        ("concordance?word=mouse&period=1930", 90),
        ("similarity?word=mouse&other=river", 6),
        ("senses?word=mouse", 12),
    ],
)
def test_lists_are_paged(client, route, total):
    page = client.get(f"/api/{route}").json()
    assert (page["total"], len(page["items"])) == (total, min(total, 50))


def test_no_answer_mixes_two_versions_while_the_study_is_changed(corpus_file, database, tmp_path):
    def lags(client):
        found = client.get("/api/dynamics", params={"limit": 1000}).raise_for_status().json()
        told = client.get("/api/words/mouse").raise_for_status().json()
        assert {row["lag"] for row in found["negative"]["items"]} == set(range(1, found["order"] + 1))
        assert len(told["neighbors"]) == len(told["trajectory"])
        return found["order"], len(told["trajectory"])

    def change():
        driftgraph.Study(tmp_path / "toy").analyze(order=2).close()
        driftgraph.run(tmp_path / "toy", corpus_file, period=12, dimensions=16).close()

    driftgraph.run(tmp_path / "toy", corpus_file, period="decade", dimensions=16, **database).close()
    with serving(tmp_path / "toy") as client, ThreadPoolExecutor() as pool:
        assert lags(client) == (1, 6)
        changing = pool.submit(change)
        while not changing.done():
            lags(client)
        changing.result()
        assert lags(client) == (2, 5)


def test_another_host_name_is_refused_and_another_address_needs_a_token(client, reference, cli):
    assert client.get("/api/info", headers={"Host": "elsewhere.test"}).status_code == 400
    assert client.get("/api/info", headers={"Host": "localhost:8000"}).status_code == 200
    assert "needs a token" in cli("serve", reference.folder.path, "--host", "0.0.0.0", fails=True)
    with serving(reference.folder.path, "--token", "open-sesame") as guarded:
        assert [guarded.get(path).status_code for path in ("/", "/api/info", "/?token=wrong", "/healthz")] == [
            401
        ] * 3 + [200]
        assert guarded.get("/api/info", headers={"Authorization": "Bearer open-sesame"}).status_code == 200
        guarded.get("/?token=open-sesame")
        assert guarded.get("/api/info").status_code == 200


def test_schemathesis_finds_no_server_error(client, tmp_path):
    checks = "not_a_server_error,response_schema_conformance,status_code_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{client.base_url}/openapi.json",
        "--checks",
        checks,
    ]
    result = subprocess.run(
        [*command, "--max-examples", "15", "--seed", "0"], capture_output=True, text=True, cwd=tmp_path
    )
    assert result.returncode == 0, result.stdout


def test_from_the_overview_to_a_word_to_its_sentences(page):
    page.goto("/")
    expect(page.locator("figure svg")).to_contain_text("shuffled dates")
    page.get_by_role("button", name="word", exact=True).click()
    expect(page.locator("#ranking tbody tr").first).not_to_contain_text("mouse")
    page.get_by_label("Search").fill("mou")
    expect(page.locator("#ranking tbody tr")).to_have_count(1)
    page.get_by_role("link", name="mouse").click()
    expect(page).to_have_url(re.compile("/word/mouse$"))
    expect(page.locator("figure svg")).to_have_count(6)

    page.get_by_label("Sentences: 1940-1949", exact=True).first.click()
    sentences = page.get_by_role("dialog")
    expect(sentences.locator("mark")).to_have_count(15)
    expect(sentences.locator("li").first).to_contain_text(re.compile(r"^194\d.*mouse <> &.*<script>"))
    page.reload()
    expect(sentences).to_contain_text("1 to 15 of 90")
    page.keyboard.press("Escape")
    page.get_by_label(re.compile("Sentences: 2: ")).press("Enter")
    expect(sentences.locator("time").first).to_have_text(re.compile("193"))
    page.keyboard.press("Escape")
    page.get_by_label("Period", exact=True).press("Home")
    expect(page.get_by_text("The nearest words in 1900-1909")).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_comparing_querying_and_an_unknown_word(page):
    page.goto("/compare?word=mouse")
    page.get_by_label("Other word").fill("river")
    page.keyboard.press("Enter")
    expect(page.locator("figure svg")).to_contain_text("cosine")
    page.get_by_role("link", name="Cypher").click()
    page.get_by_label("Example").select_option("word_tiss")
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".answer tbody tr")).to_have_count(15)
    page.get_by_label("Go to a word").fill("mousse")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean: mouse")


def test_the_report_stands_alone_and_keeps_markup_as_text(page, marked_up, tmp_path, cli):
    cli("report", marked_up.folder.path, tmp_path / "report.html", "--top", 2)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("main")).to_contain_text("“mouse” changed abruptly, from 1930")
    expect(page.locator("cite").first).to_contain_text(MARKUP)
    assert (page.locator("svg").count(), page.locator("script, img").count()) == (7, 0)
    assert str(marked_up.folder.path.parent) not in page.content()


@pytest.mark.parametrize("name", CHARTS)
def test_every_figure_saves_in_every_format_and_shows_in_jupyter(marked_up, tmp_path, cli, name):
    words = {"decay": [], "word-fits": [], "changes": [], "similarity": ["mouse", "river"]}.get(name, ["mouse"])
    flags = [part for pair in zip(("--word", "--other"), words, strict=False) for part in pair]
    for kind, magic in (("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")):
        cli("figure", marked_up.folder.path, name, tmp_path / f"a.{kind}", *flags)
        assert (tmp_path / f"a.{kind}").read_bytes().startswith(magic)
    assert marked_up.figure(name, *words)._repr_svg_().startswith("<svg")

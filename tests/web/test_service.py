"""The HTTP API of one study."""

import io
import mimetypes
import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote

import pandas as pd
import pytest
from serving import serving
from starlette.testclient import TestClient

import driftgraph
from driftgraph.web.access import VERSION_HEADER
from driftgraph.web.app import create_app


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
        ("concordance?word=mouse&period=1930", 90),
        ("similarity?word=mouse&other=river", 6),
        ("senses?word=mouse", 24),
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


@pytest.mark.slow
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
        [*command, "--phases", "fuzzing", "--request-timeout", "120", "--max-examples", "5", "--seed", "0"],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert result.returncode == 0, result.stdout


def file_name(answer):
    return unquote(answer.raise_for_status().headers["Content-Disposition"].split("''")[1])


@pytest.mark.parametrize("route", ["info", "changes", "words/mouse", "words/mousse", "figures/decay?format=pdf"])
def test_every_answer_names_its_version(client, marked_up, route):
    assert client.get(f"/api/{route}").headers[VERSION_HEADER] == marked_up.snapshot.manifest.version


def test_a_table_downloads_whole_under_a_name_of_its_own(client):
    sentences = client.get("/api/concordance", params={"word": "mouse", "period": "1930-1939", "format": "csv"})
    assert file_name(sentences) == "toy-concordance-mouse-1930-1939.csv"
    table = pd.read_csv(io.BytesIO(sentences.content))
    assert (len(table), set(table["target"].str.lower()), set(table["genre"])) == (90, {"mouse"}, {"news", "letter"})
    ranking = pd.read_excel(io.BytesIO(client.get("/api/changes?format=xlsx").content), engine="calamine")
    assert (ranking["word"][0], len(ranking)) == ("mouse", client.get("/api/changes").json()["total"])
    formula = client.post("/api/cypher?format=csv", json={"query": "RETURN '=1+1' AS cell"})
    assert formula.content.decode("utf-8-sig") == "cell\n'=1+1\n"
    archive = zipfile.ZipFile(io.BytesIO(client.get("/api/export?kind=csv&words=mouse").content))
    assert "changes.csv" in archive.namelist()


def test_saved_figures_are_named_for_what_they_show(client):
    asked = ["frequency?word=mouse", "frequency?word=river", "network?word=mouse&period=1900", "decay?"]
    assert [file_name(client.get(f"/api/figures/{each}&format=svg")) for each in asked] == [
        "toy-frequency-mouse.svg",
        "toy-frequency-river.svg",
        "toy-network-mouse-1900.svg",
        "toy-decay.svg",
    ]
    assert "Choose from" in client.get("/api/figures/pie").json()["detail"]


def test_only_the_pages_own_files_may_be_kept_by_a_browser(client):
    script = re.search(r'src="(/static/.+/main.js)"', client.get("/").text)[1]
    kept = [client.get(path).raise_for_status().headers["Cache-Control"] for path in (script, "/", "/api/info")]
    assert ["immutable" in each for each in kept] == [True, False, False]


def test_scripts_are_typed_as_scripts_whatever_the_system_says(reference, monkeypatch):
    monkeypatch.setattr("starlette.responses.guess_type", lambda *_, **__: ("text/plain", None))
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    client = TestClient(create_app(reference.folder.path), "http://localhost")
    types = [client.get(path).headers["Content-Type"] for path in ("/static/main.js", "/page.css", "/")]
    assert [kind.partition(";")[0] for kind in types] == ["text/javascript", "text/css", "text/html"]


@pytest.mark.parametrize(
    ("typed", "first"), [("co-operation", "cooperation"), ("River", "river"), ("IVERS", "riverside")]
)
def test_the_search_finds_any_spelling_and_puts_the_word_itself_first(client, typed, first):
    for order in ({}, {"sort": "word"}):
        assert client.get("/api/changes", params={"search": typed, **order}).json()["items"][0]["word"] == first


def test_suggestions_hold_rare_words_and_mend_misspellings(client):
    def suggested(typed):
        return [(row["word"], row["count"]) for row in client.get("/api/suggestions", params={"typed": typed}).json()]

    assert suggested("gay") == [("gay", 6)]
    assert suggested("mousse")[0] == ("mouse", 540)


def test_a_passage_is_the_text_around_its_use_and_stays_in_its_document(client):
    (use,) = client.get("/api/concordance", params={"word": "gay", "limit": 1}).json()["items"]
    near, whole = (client.get("/api/passage", params={"place": use["place"], "reach": n}).json() for n in (3, 2000))
    assert (whole["starts_text"], whole["ends_text"], whole["after"]) == (True, True, "gay river.")
    assert whole["before"].count("United States") == 1
    assert (near["starts_text"], near["before"]) == (False, "riverside. The ")
    assert client.get("/api/passage", params={"place": 10**12}).status_code == 400

"""The contract of the commands about queries and groups, at the command line and over HTTP."""

import shutil

import corpora
import pandas as pd
import pytest
from serving import serving

TOWARD, AWAY = corpora.TOPICS[1][0], corpora.TOPICS[0][0]
# command: (arguments, the same as a query string, keys of its JSON, text of its table)
COMMANDS = {
    "groups": (
        ["genre", "news", "letter"],
        "field=genre&first=news&second=letter",
        "word score q verdict kind",
        "beyond chance",
    ),
    "collocates": (["the mouse"], "query=the mouse", "period word count log_dice", "matches the mouse"),
    "trends": ([], "", "word slope low high q", "rising"),
    "axis": (
        ["mouse", "--toward", TOWARD, "--away", AWAY],
        f"query=mouse&toward={TOWARD}&away={AWAY}",
        "period value low high",
        "shuffled",
    ),
    "robustness": (["--words", "mouse", "--runs", 2], "words=mouse&runs=2", "word held of", "2 of 2"),
    "frequency": (["radar"], "queries=radar", "query period count per_million", "radar: 60 uses"),
    "keywords": (["period", 1950], "field=period&value=1950", "word log_ratio q", "radar"),
    "matches": (["r*r"], "query=r*r", "form count", "river"),
    "fields": ([], "", "field value documents", "news (90)"),
}


@pytest.fixture(scope="module")
def path(reference, tmp_path_factory):
    return shutil.copytree(reference.folder.path, tmp_path_factory.mktemp("asked") / "toy")


@pytest.fixture(scope="module")
def client(reference):
    with serving(reference.folder.path) as running:
        yield running


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_its_route_and_its_file_agree(path, client, cli, command, tmp_path):
    arguments, query, keys, text = COMMANDS[command]
    found = cli(command, path, *arguments, "--format", "json")
    assert set(keys.split()) <= set(found[0])
    assert client.get(f"/api/{command}?{query}").json()["items"][0] == pytest.approx(found[0])
    assert text in cli(command, path, *arguments)
    cli(command, path, *arguments, "--out", tmp_path / "table.parquet")
    assert pd.read_parquet(tmp_path / "table.parquet").shape == (len(found), len(found[0]))


def test_options_that_do_not_apply_are_refused(path, cli):
    assert "--shifts takes one query" in cli("collocates", path, "mouse", "river", "--shifts", fails=True)
    assert ".csv or" in cli("trends", path, "--out", "table.txt", fails=True)

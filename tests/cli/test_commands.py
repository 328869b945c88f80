"""The command line's contract and its manual."""

import io
import subprocess
import sys
from pathlib import Path

import click
import pandas as pd
import pytest

from driftgraph.cli import main
from driftgraph.graphmodel.shipped import shipped_queries

ROOT = Path(__file__).parents[2]
# command: (arguments, keys of its JSON, text of its table)
COMMANDS = {
    "info": ([], {"documents", "tokens", "periods", "warnings"}, "180 documents"),
    "changes": ([], {"word", "score", "q", "verdict", "changed_at"}, "abrupt"),
    "turnover": ([], {"word", "kind", "period"}, "radar"),
    "weak-links": (["--weight", "raw"], {"word", "ratio", "min_link", "max_link", "from", "to"}, "mouse"),
    "decay": ([], {"slope", "adj_r2", "curve", "control"}, "Shuffled dates"),
    "dynamics": (["--neighbors", 4, "--order", 2], {"adj_r2", "error", "baseline_error"}, "n = 4 and p = 2"),
    "forecast": (["river"], {"scores", "neighbors"}, "smoothing"),
    "word": (["mouse"], {"trajectory", "drivers", "examples", "senses"}, "[mouse]"),
    "concordance": (["mouse", "--period", 1950], {"date", "left", "target", "right"}, "1950"),
    "counterpart": (["radar", 1950, 1900], {"word", "similarity"}, "similarity"),
    "similarity": (["mouse", "river"], {"period", "similarity"}, "1950-1959"),
    "cypher": (["word_tiss", "--param", "word=mouse"], {"from", "to", "raw", "corrected"}, "1900-1909"),
}
# The part of a JSON object that its CSV holds.
AS_CSV = {"info": "periods", "decay": "curve", "dynamics": "negative", "forecast": "neighbors", "word": "trajectory"}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_result_comes_as_json_csv_and_a_table(reference, cli, command):
    arguments, keys, text = COMMANDS[command]
    arguments = [command, reference.folder.path, *arguments]
    found = cli(*arguments, "--format", "json")
    assert keys <= set(found[0] if isinstance(found, list) else found)
    rows = pd.DataFrame(found if isinstance(found, list) else found[AS_CSV[command]])
    written = pd.read_csv(io.StringIO(cli(*arguments, "--format", "csv")), dtype=str)
    assert written.shape == rows.shape and len(rows) > 0
    assert written.iloc[:, 0].tolist() == rows.iloc[:, 0].astype(str).tolist()
    assert text in cli(*arguments)


def test_two_periods_are_a_study_and_analyses_that_need_more_say_so(tmp_path, corpus_file, cli):
    printed = cli("run", tmp_path / "two", corpus_file, "--breaks", 1930, "--dimensions", 16, "--where", "genre=news")
    assert "90 documents" in printed and "mouse" in printed
    assert "3 periods" in cli("decay", tmp_path / "two", fails=True)
    assert "3 periods" in cli("dynamics", tmp_path / "two", fails=True)
    assert cli("weak-links", tmp_path / "two", "--top", 1, "--format", "json")[0]["ratio"] == 1


def test_the_papers_recipe_and_gensim_run(tmp_path, corpus_file, cli):
    cli("ingest", tmp_path / "paper", corpus_file, "--period", 20, "--paper", "--trainer", "gensim", "--dimensions", 16)
    assert "not analyzed" in cli("changes", tmp_path / "paper", fails=True)
    cli("analyze", tmp_path / "paper")
    info = cli("info", tmp_path / "paper", "--format", "json")
    assert (info["settings"]["model"], info["settings"]["min_count"], info["words"]) == (
        "cbow",
        100,
        info["core_words"],
    )
    assert cli("decay", tmp_path / "paper", "--format", "json")["weight"] == "raw"


def test_a_dry_run_shows_what_was_understood_and_builds_nothing(tmp_path, corpus_file, cli):
    printed = cli("ingest", tmp_path / "study", corpus_file, "--dry-run")
    assert "text from 'text', date from 'year'" in printed and "180 texts from 1900 to 1959" in printed
    assert not (tmp_path / "study").exists()


def test_the_demo_finds_changes_of_meaning_and_no_function_words(whole_demo, cli):
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    top = {row["word"] for row in cli("demo", whole_demo, "--format", "json")}
    assert {"works", "uniform"} <= top
    assert not top & (ENGLISH_STOP_WORDS - {"interest", "system"})
    assert min(map(len, top)) > 2


def test_help_loads_no_numerical_library():
    code = (
        "import sys; from driftgraph.cli import main; main(['--help'], standalone_mode=False); print(list(sys.modules))"
    )
    assert (
        "numpy" not in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    )


def test_every_command_option_and_query_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    commands = main.commands | {f"senses {name}": each for name, each in main.commands["senses"].commands.items()}
    for name, command in commands.items():
        assert f"`{name}" in manual and "driftgraph" in command.epilog
        options = [option.opts[0] for option in command.params if isinstance(option, click.Option)]
        assert [option for option in options if option not in manual] == []
    assert [name for name in shipped_queries() if name not in manual] == []

"""The examples in the API's docstrings, and the notebook, run on the demo."""

import doctest
import pkgutil
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import driftgraph
import driftgraph.api


@pytest.fixture
def beside_the_demo(whole_demo, tmp_path, monkeypatch):
    shutil.copytree(whole_demo, tmp_path / "driftgraph-demo")
    monkeypatch.chdir(tmp_path)


def test_the_docstrings_examples_run(beside_the_demo):
    modules = [import_module(f"driftgraph.api.{each.name}") for each in pkgutil.iter_modules(driftgraph.api.__path__)]
    with driftgraph.Study("driftgraph-demo") as study:
        results = [doctest.testmod(module, extraglobs={"study": study}) for module in modules]
    assert sum(each.failed for each in results) == 0 and sum(each.attempted for each in results) > 20


@pytest.mark.slow
def test_the_notebook_runs_and_draws(beside_the_demo):
    import nbformat
    from nbclient import NotebookClient

    notebook = NotebookClient(nbformat.read(Path(__file__).parents[2] / "docs/notebook.ipynb", 4)).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("image/svg+xml" in each for each in shown) == 2
    assert "uniform" in next(each["text/html"] for each in shown if "text/html" in each)

"""Every test that asks for `database` or `study` runs on the embedded graph and, with --slow, on each Neo4j release."""

import gc
import json
import os
import shutil

import corpora
import neo4j_server
import pytest
import studies
from click.testing import CliRunner
from hypothesis import settings

import driftgraph
from driftgraph.cli import main

# Or else each of a hundred child processes would compile pandas and SciPy anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(200_000)  # as the commands do
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("quick")
_SLOW_FIXTURES = {"page", "make_encoder"}  # a browser, and PyTorch


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also Neo4j, browsers, PyTorch, Dask and the manual")


def _parameters(item):
    return item.callspec.params if hasattr(item, "callspec") else {}


def _release(item):
    return next((each for each in neo4j_server.RELEASES if each == _parameters(item).get("server")), None)


def _is_slow(item):
    return bool(_release(item) or item.get_closest_marker("slow") or _SLOW_FIXTURES & set(item.fixturenames))


def _group(item):
    """Tests that share a costly fixture go to one worker, so that it is made once."""
    if "whole_demo" in item.fixturenames:
        return "demo"
    return _release(item) or _parameters(item).get("page") or item.path.stem


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(config, items):
    if not config.getoption("slow"):
        config.hook.pytest_deselected(items=list(filter(_is_slow, items)))
        items[:] = [item for item in items if not _is_slow(item)]
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group(item)))


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Graphs that stand in for a study's own must not outlive the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("driftgraph.storage.cache.user_cache_path", lambda name: tmp_path_factory.getbasetemp() / name)
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", params=["embedded", *neo4j_server.RELEASES])
def server(request, tmp_path_factory):
    """A running Neo4j, or None for the embedded graph."""
    if request.param == "embedded":
        yield None
        return
    try:
        running = neo4j_server.start(request.param, tmp_path_factory.mktemp("neo4j") / "home", is_brief=True)
    except neo4j_server.Unavailable as reason:
        pytest.skip(f"Neo4j {request.param} {reason}")
    yield running
    running.close()


@pytest.fixture(scope="session")
def database(server):
    """The options that put a study in the database under test."""
    return {"neo4j": server.uri} if server else {}


@pytest.fixture(scope="session")
def texts():
    return corpora.texts()


@pytest.fixture(scope="session")
def corpus_file(texts, tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "texts.csv"
    texts.to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def options():
    return {"period": "decade", "dimensions": 32, "control": True}


@pytest.fixture(scope="session")
def reference(corpus_file, options, tmp_path_factory):
    """The embedded study, for tests in which the database plays no part. Tests must not change it."""
    with driftgraph.run(tmp_path_factory.mktemp("reference") / "toy", corpus_file, **options) as made:
        yield made


@pytest.fixture(scope="session")
def study(corpus_file, options, database, tmp_path_factory):
    with driftgraph.run(tmp_path_factory.mktemp("study") / "toy", corpus_file, **options, **database) as made:
        yield made


@pytest.fixture(scope="session")
def small_original(tmp_path_factory):
    return studies.build(tmp_path_factory.mktemp("small") / "s", studies.small_texts())


@pytest.fixture
def small(small_original, tmp_path):
    """The folder of a study of `small_texts`, which the test may change."""
    return shutil.copytree(small_original, tmp_path / "s")


@pytest.fixture(scope="session")
def whole_demo(tmp_path_factory):
    """The folder of the demo, with its default settings. Tests must not change it."""
    driftgraph.demo(path := tmp_path_factory.mktemp("demo") / "driftgraph-demo").close()
    return path


@pytest.fixture(scope="session")
def cli():
    def invoke(*arguments, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result.stderr if fails else json.loads(result.stdout) if "json" in arguments else result.stdout

    return invoke

"""Every test that asks for `database` or `study` runs on the embedded graph and on each Neo4j release."""

import json
import os

import corpora
import neo4j_server
import pytest
from click.testing import CliRunner
from hypothesis import settings

import driftgraph
from driftgraph.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Graphs that stand in for a study's own must not outlive the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("driftgraph.storage.embedded.user_cache_path", lambda name: tmp_path_factory.getbasetemp() / name)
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
        running = neo4j_server.start(request.param, tmp_path_factory.mktemp("neo4j") / "home")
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

"""Repeating, resuming, adding, sharing out and failing: a study is always wholly old or wholly new."""

import json
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing

import corpora
import neo4j_server
import pytest

import driftgraph
from driftgraph.errors import InputError, StudyError, TooLittleDataError
from driftgraph.graphmodel.embedded import EmbeddedGraph
from driftgraph.graphmodel.neo4j_server import Neo4jServer
from driftgraph.graphmodel.neo4j_writer import Writer
from driftgraph.pipeline.stages import limits
from driftgraph.storage.folder import Folder

# Runs the command line, and kills the process just before the numbered call of the named function.
KILLED = """
import pkgutil, psutil, sys
from driftgraph.cli import main
owner, name, calls = pkgutil.resolve_name(sys.argv[1]), sys.argv[2], iter(range(int(sys.argv[3]) - 1))
original = getattr(owner, name)
def dying(*args, **kwargs):
    if next(calls, None) is None:
        psutil.Process().kill()
    return original(*args, **kwargs)
setattr(owner, name, dying)
main(sys.argv[4:])
"""
FLAGS = ["--period", "decade", "--dimensions", "32", "--control"]


def files(study):
    """Every stored byte, but for the database's own file."""
    stages = study.folder.path / "stages"
    return {f.relative_to(stages): f.read_bytes() for f in stages.glob("*/*") if not f.parent.name.startswith("graph")}


def trained(path):
    return {stage.name: stage.stat().st_mtime_ns for stage in (path / "stages").glob("p*-*") if not stage.suffix}


def state(path):
    with driftgraph.Study(path) as study:
        return len(study.info()["periods"]), study.changes(None).to_json(), study.weak_links().to_json()


def leftovers(path, database):
    extra = {each.name for each in (path / "stages").iterdir() if each.is_dir()}
    extra -= Folder(path).manifest().stage_names
    if database:
        with closing(Neo4jServer(database["neo4j"])) as server:
            extra |= {r["s"] for r in server.connection.run("MATCH (n) WHERE n.study CONTAINS '~' RETURN n.study AS s")}
    return extra


@pytest.fixture(scope="module")
def old_original(corpus_file, tmp_path_factory):
    driftgraph.run(path := tmp_path_factory.mktemp("old") / "old", corpus_file, breaks=1930, dimensions=16).close()
    return path


@pytest.fixture
def old(old_original, tmp_path, database):
    path = shutil.copytree(old_original, tmp_path / "old")
    if database:
        with driftgraph.Study(path) as study:
            study.push(database["neo4j"], move=True)
    return path


@pytest.mark.parametrize("threads", [1, 5])
def test_a_seed_gives_the_same_bytes_on_any_number_of_threads(
    tmp_path, corpus_file, options, reference, threads, monkeypatch
):
    monkeypatch.setenv("DRIFTGRAPH_THREADS", str(threads))
    with driftgraph.run(tmp_path / "toy", corpus_file, **options) as again:
        assert files(again) == files(reference)


def test_a_kill_at_any_stage_leaves_a_whole_study_and_the_next_run_resumes(old, corpus_file, reference, database):
    graph = "driftgraph.graphmodel." + ("neo4j_writer:Writer" if database else "embedded:EmbeddedGraph")
    early = [
        ("driftgraph.embeddings.training", "train", 5),
        ("driftgraph.pipeline.stages.usage:UsageStage", "make", 1),
        ("driftgraph.graphmodel.schema:Layers", "save", 1),
    ]
    late = [
        (graph, "add_nodes" if database else "_add_nodes", 3),
        (graph, "write", 1),
        ("driftgraph.storage.folder:Folder", "commit", 1),
    ]
    before, finished = state(old), {}
    for point in late if database else early + late:
        command = [sys.executable, "-c", KILLED, *map(str, point), "run", old, corpus_file, *FLAGS]
        assert subprocess.run(command, capture_output=True).returncode == (
            signal.SIGTERM if sys.platform == "win32" else -signal.SIGKILL
        )
        # Neo4j has switched just before the commit.
        assert state(old) == (state(reference.folder.path) if database and point[1] == "commit" else before)
        finished = trained(old) | finished
    with driftgraph.run(old, corpus_file, period="decade", dimensions=32, control=True) as resumed:
        assert files(resumed) == files(reference)
    assert trained(old).items() <= finished.items()
    assert not leftovers(old, database)


def test_a_full_disk_leaves_the_old_study(old, corpus_file, database):
    resource = pytest.importorskip("resource")  # Windows has no such limits

    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    before = state(old)
    for room in (20_000,) if database else (20_000, 1_000_000):  # noqa: B007
        command = [sys.executable, "-m", "driftgraph", "run", old, corpus_file, *FLAGS]
        failed = subprocess.run(command, capture_output=True, text=True, preexec_fn=little_room)
        assert failed.returncode == 1 and "disk" in failed.stderr and "Traceback" not in failed.stderr
        assert state(old) == before


def test_many_periods_need_few_open_files(tmp_path):
    resource = pytest.importorskip("resource")  # Windows has no such limits
    corpora.texts(years=range(1900, 1940), documents=1, sentences=200).to_csv(tmp_path / "texts.csv")
    flags = ["--period", "year", "--dimensions", "4", "--min-count", "3", "--control", "--epochs", "1"]
    command = [sys.executable, "-m", "driftgraph", "run", tmp_path / "s", tmp_path / "texts.csv", *flags]
    subprocess.run(command, check=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    assert state(tmp_path / "s")[0] == 40


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce this limit")
def test_a_limit_on_address_space_is_kept_to_and_named_when_it_is_too_low(tmp_path, corpus_file):
    def limited(gigabytes, *arguments):
        command = [
            "bash",
            "-c",
            f'ulimit -v {int(gigabytes * 2**20)}; exec "$@"',
            "-",
            sys.executable,
            "-m",
            "driftgraph",
        ]
        return subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=300)

    assert "mouse" in limited(3, "run", tmp_path / "s", corpus_file, *FLAGS).stdout
    assert "mouse" in limited(2, "weak-links", tmp_path / "s").stdout
    assert "mouse" in limited(2, "cypher", tmp_path / "s", "changed_words").stdout
    refusal = limited(0.6, "weak-links", tmp_path / "s").stderr
    assert "0.6 GB of address space that `ulimit -v` allows" in refusal and "analyze" not in refusal


def test_a_database_that_fails_during_a_load_keeps_the_old_study(
    old, corpus_file, options, reference, server, database, monkeypatch
):
    before = state(old)
    kind, method = (Writer, "add_nodes") if server else (EmbeddedGraph, "_add_nodes")
    add_nodes = getattr(kind, method)

    def failing(graph, label, *rest, **more):
        if label == "State":
            server.kill() if server else graph.close()
        return add_nodes(graph, label, *rest, **more)

    with monkeypatch.context() as patch, pytest.raises(driftgraph.DriftgraphError):
        patch.setattr(kind, method, failing)
        driftgraph.run(old, corpus_file, **options)
    if server:
        server.start()
    assert state(old) == before
    driftgraph.run(old, corpus_file, **options).close()
    assert state(old) == state(reference.folder.path)
    assert not leftovers(old, database)


def test_adding_texts_retrains_only_their_period_and_a_setting_nothing(tmp_path, corpus_file):
    path, new = tmp_path / "study", tmp_path / "new.csv"
    corpora.texts(1, [1950], documents=3).to_csv(new)
    with driftgraph.run(path, corpus_file, period="decade", dimensions=16, pooled_start=False) as study:
        before, pooled = trained(path), study.info()["pooled"]
    with driftgraph.run(path, new, add=True) as study:
        after = trained(path)
        assert (study.info()["documents"], study.info()["pooled"]) == (183, pooled)
        assert len(after.items() - before.items()) == 1
    driftgraph.run(path, add=True, cluster="genre", min_count=25).analyze(neighbors=4).close()
    assert trained(path) == after


def test_a_second_writer_is_turned_away_while_readers_go_on(reference):
    with reference.folder.writing():
        failed = subprocess.run(
            [sys.executable, "-m", "driftgraph", "analyze", reference.folder.path], capture_output=True
        )
        assert b"Another command" in failed.stderr
        assert state(reference.folder.path)[0] == 6


def test_bad_input_leaves_an_existing_study_whole(old, texts, tmp_path, monkeypatch):
    before = state(old)
    with pytest.raises(TooLittleDataError, match="1960 is too thin"):
        driftgraph.run(old, texts, [(1960, "Only these words.")], period="decade")
    monkeypatch.setattr(limits, "MAX_EDGES", 1000)
    with pytest.raises(InputError, match="longer periods"):
        driftgraph.run(old, texts, period="decade")
    assert state(old) == before
    assert len(trained(old)) == 3


def test_a_folder_that_is_no_study_is_left_alone(tmp_path, corpus_file):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(StudyError, match="not a study"):
        driftgraph.run(tmp_path, corpus_file)
    assert [each.name for each in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_newer_format_is_refused(tmp_path, reference):
    manifest = shutil.copytree(reference.folder.path, tmp_path / "toy") / "driftgraph.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))
    with pytest.raises(StudyError, match="Upgrade driftgraph"):
        driftgraph.Study(manifest.parent)


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_study(tmp_path, corpus_file, options):
    address = f"tcp://127.0.0.1:{neo4j_server.free_port()}"
    dask, quiet = [sys.executable, "-m", "dask"], {"stderr": subprocess.DEVNULL, "cwd": tmp_path}
    local_only = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--host"]
    worker = [*dask, "worker", address, "--nthreads", "1", "--no-nanny", *local_only, "127.0.0.1"]
    running = [
        subprocess.Popen(command, **quiet) for command in (worker, worker, [*dask, "scheduler", *local_only, address])
    ]
    try:
        import distributed

        with distributed.Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        command = [sys.executable, "-m", "driftgraph", "run", tmp_path / "toy", corpus_file, *FLAGS, "--epochs", "40"]
        running.append(subprocess.Popen([*command, "--scheduler", address], stdout=subprocess.DEVNULL))
        while len(trained(tmp_path / "toy")) < 3 and running[-1].poll() is None:
            time.sleep(0.005)
        running[0].kill()
        assert len(trained(tmp_path / "toy")) < 13
        assert running[-1].wait(120) == 0
    finally:
        for process in running:
            process.kill()
            process.wait()
    with driftgraph.run(tmp_path / "local", corpus_file, epochs=40, **options) as local:
        assert files(driftgraph.Study(tmp_path / "toy")) == files(local)

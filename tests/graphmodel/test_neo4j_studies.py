"""Whose study is whose on a server, as folders are renamed, moved and copied; and listing and deleting them."""

import hashlib
import json
import shutil
import socket
import tarfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pandas as pd
import pytest
import studies
from click.testing import CliRunner

import driftgraph
from driftgraph.api.databases import delete_neo4j_study, neo4j_studies
from driftgraph.cli import databases as commands
from driftgraph.errors import DatabaseError
from driftgraph.graphmodel import neo4j_server as servers
from driftgraph.graphmodel.neo4j_driver import Connection
from driftgraph.graphmodel.neo4j_server import Neo4jServer, Owner, Record
from driftgraph.graphmodel.schema import Groups
from driftgraph.storage import databases, neo4j
from driftgraph.storage.folder import Folder


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return studies.build(tmp_path_factory.mktemp("built") / "study", studies.small_texts(years=(1910, 1920, 1930)))


@pytest.fixture
def original(built, tmp_path, uri, name):
    """A study that lives on the server under `name`."""
    path = shutil.copytree(built, tmp_path / "home" / name)
    with driftgraph.Study(path) as study:
        assert study.push(uri, name, move=True) == name
    return path


def analyzed(path, neighbors):
    """Change a study's results, and give its name on the server."""
    with driftgraph.Study(path) as study:
        return study.analyze(neighbors=neighbors).info()["study"]


def neighbors_on_server(path):
    """The study's setting, once the server is seen to answer with the edges that this setting gave."""
    with driftgraph.Study(path) as study:
        snapshot = study.snapshot
        edges = snapshot.graph.rows("MATCH (:Word {study: $study})-[e:DEPENDS_ON]->() RETURN count(e) AS n")
        assert edges == [{"n": len(pd.read_parquet(snapshot.stage("findings") / "dependencies.parquet"))}]
        assert snapshot.database_problem is None
        return snapshot.manifest.analysis.neighbors


def listed(uri, name):
    return [each for each in neo4j_studies(uri)["study"] if each.startswith(name)]


def test_the_plan(built):
    wanted = Folder(built).manifest()
    current = Record("s", Owner("id"), "live", wanted.stages["layers"], wanted.version)
    older = replace(current, version="older")
    assert neo4j.plan(current, wanted, 0) == "keep"
    assert neo4j.plan(older, wanted, neo4j.EDGES_IN_PLACE) == "update"
    assert neo4j.plan(older, wanted, neo4j.EDGES_IN_PLACE + 1) == "reload"
    assert neo4j.plan(older, wanted.with_stages(findings=None), 0) == "reload"
    assert neo4j.plan(replace(older, layers="other"), wanted, 0) == neo4j.plan(None, wanted, 0) == "reload"


def test_a_folder_keeps_its_study_when_it_is_renamed_or_moved_or_its_machine_is(original, uri, name, monkeypatch):
    renamed = original.rename(original.parent.parent / "renamed")
    monkeypatch.setattr(socket, "gethostname", lambda: "MacBook-3.local")
    assert analyzed(renamed, 2) == name
    assert (listed(uri, name), neighbors_on_server(renamed)) == ([name], 2)


def test_a_folder_that_cannot_be_told_from_a_copy_takes_a_new_name(original, uri, name, tmp_path):
    """As one that was restored from a backup, or moved to another disk and back."""
    shutil.copytree(out_of_sight := original.rename(tmp_path / "out of sight"), original)
    assert analyzed(original, 3) == f"{name}-2"
    assert (neighbors_on_server(out_of_sight), neighbors_on_server(original)) == (10, 3)


@pytest.mark.parametrize("how", ["in place", "renamed", "moved away", "on another machine"])
def test_a_copy_that_diverges_leaves_the_original_its_study(original, uri, name, tmp_path, how, monkeypatch):
    copy = shutil.copytree(original, tmp_path / "elsewhere" / name)
    if how != "in place":
        original = original.rename(original.with_name("old") if how == "renamed" else tmp_path / "out of sight")
    with monkeypatch.context() as patch:
        if how == "on another machine":
            patch.setattr(socket, "gethostname", lambda: "colleague")
        assert analyzed(copy, 2) == f"{name}-2"
    assert (neighbors_on_server(original), neighbors_on_server(copy)) == (10, 2)
    assert (analyzed(original, 3), analyzed(copy, 4)) == (name, f"{name}-2")
    assert (neighbors_on_server(original), neighbors_on_server(copy)) == (3, 4)


def test_a_copy_never_reads_what_the_original_wrote_later(original, tmp_path):
    with driftgraph.Study(shutil.copytree(original, tmp_path / "copy")) as copy:
        graph, edges = copy.snapshot.graph, "MATCH (:Word {study: $study})-[e:DEPENDS_ON]->() RETURN count(e) AS n"
        before = graph.rows(edges)
        analyzed(original, 2)
        with pytest.raises(DatabaseError, match="replaced or deleted"):
            graph.rows(edges)
        with pytest.raises(DatabaseError, match="replaced or deleted"):
            copy.cypher(edges)
    with driftgraph.Study(tmp_path / "copy") as copy:
        assert copy.snapshot.graph.rows(edges) == before
        assert "does not hold this version" in copy.snapshot.database_problem


@pytest.fixture
def from_release(tmp_path, uri, name):
    """A study of format 1 that lives on the server, recorded as release 0.1 recorded it."""
    with tarfile.open(Path(__file__).parents[1] / "fixtures/format-1.tar.xz") as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    path = next((tmp_path / "unpacked").rglob("driftgraph.json")).parent.rename(tmp_path / name).resolve()
    stored = json.loads((path / "driftgraph.json").read_text(encoding="utf-8"))
    with driftgraph.Study(shutil.copytree(path, tmp_path / "unpacked/loader")) as loader:
        loader.push(uri, name)
    (path / "driftgraph.json").write_text(json.dumps(stored | {"database": {"study": name, "uri": uri}}))
    owner = hashlib.sha256(f"{socket.gethostname()}:{path}".encode()).hexdigest()[:16]
    with closing(Neo4jServer(uri)) as server:
        server.connection.run(
            "MATCH (s:Study {study: $study}) SET s = s {.study, .layers, .version, .live, owner: $owner}",
            study=name,
            owner=owner,
        )
    return path


@pytest.mark.parametrize("place", ["copy", "unpacked/far away"])
def test_a_study_that_release_0_1_loaded_is_adopted_but_not_by_a_copy(from_release, uri, name, place, tmp_path):
    assert analyzed(shutil.copytree(from_release, tmp_path / place), 3) == f"{name}-2"
    assert analyzed(from_release, 2) == name
    assert (listed(uri, name), neighbors_on_server(from_release)) == ([name, f"{name}-2"], 2)


def test_a_pushed_copy_is_brought_up_to_date_and_loses_what_the_study_lost(built, tmp_path, uri, name):
    folder, edges = Folder(shutil.copytree(built, tmp_path / "study")), "MATCH (:Word {study: $study})-[e:DIFFERS]->(c)"
    groups = Groups(pd.DataFrame({"id": [0], "field": "genre"}), pd.DataFrame({"source": ["mouse"], "target": 0}))
    with closing(Neo4jServer(uri)) as server, driftgraph.Study(folder.path) as study:
        for stage, expected in (("groups-1", [{"field": "genre"}]), (None, [])):
            with folder.writing():
                databases.publish(
                    folder, folder.manifest().with_stages(groups=stage and folder.build(stage, groups.save))
                )
            assert study.push(uri, name) == name
            for graph in (study.snapshot.graph, server.graph(server.records()[name])):
                assert graph.rows(f"{edges} RETURN c.field AS field") == expected


def test_studies_are_listed_and_deleted_and_a_deletion_resumes(original, uri, name, monkeypatch):
    def command(*arguments, **options):
        return CliRunner().invoke(commands.neo4j, [*arguments, "--neo4j", uri], **options)

    (row,) = (each for each in json.loads(command("list", "--format", "json").stdout) if each["study"] == name)
    assert (row["state"], row["periods"], row["folder"]) == ("ready", 3, str(original.resolve()))
    assert command("delete", name, input="n\n").exit_code == 1
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Neo4jServer, "purge", Mock(side_effect=KeyboardInterrupt))
        delete_neo4j_study(uri, name)
    assert neo4j_studies(uri).set_index("study")["state"][listed(uri, name)].tolist() == ["half deleted"]
    assert command("delete", name, "--yes").exit_code == 0
    with closing(Neo4jServer(uri)) as server:
        assert not server.connection.run("MATCH (n) WHERE n.study STARTS WITH $name RETURN n", name=name)
    with pytest.raises(DatabaseError, match=f"has no study '{name}'"):
        delete_neo4j_study(uri, name)
    assert analyzed(original, 2) == name


@pytest.fixture
def too_large(monkeypatch):
    """No study can be renamed at once. Another of the server's errors stands for its want of memory."""
    monkeypatch.setattr(servers._Move, "at_once", lambda move, transaction: transaction.run("RETURN 1 / 0").consume())
    monkeypatch.setattr(servers, "OUT_OF_MEMORY", ["Neo.ClientError.Statement.ArithmeticError"])
    monkeypatch.setattr(servers, "_RENAMED_AT_ONCE", 40)


def test_a_study_too_large_to_rename_at_once_is_switched_in_steps(original, uri, name, too_large, monkeypatch):
    def on_server():
        with closing(Neo4jServer(uri)) as server:
            records = [each for each in server.records().values() if each.name.partition("~")[0] == name]
            return [(each.name, each.state, each.version, server.count(each, "State")) for each in records]

    def cut_off(connection, cypher, /, **parameters):
        if "LIMIT $most" in cypher and ":State" in cypher and parameters["new"] == name:
            raise DatabaseError("The line went dead.")
        return run(connection, cypher, **parameters)

    ((*_, states),), run = on_server(), Connection.run
    with monkeypatch.context() as patch, pytest.raises(DatabaseError, match="dead"):
        patch.setattr(Connection, "run", cut_off)
        driftgraph.run(original, add=True, seed=1)
    assert {state for _, state, *_ in on_server()} == {"draft", "retired"}
    with driftgraph.Study(original) as study:
        assert study.snapshot.settings.seed == 0 and len(study.weak_links(3)) == 3

    for seed in (1, 2):
        with driftgraph.run(original, add=True, seed=seed) as study:
            assert on_server() == [(name, "live", study.snapshot.manifest.version, states)]
    delete_neo4j_study(uri, name)
    assert on_server() == []

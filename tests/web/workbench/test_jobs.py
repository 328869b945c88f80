"""A job says truly whether it changed the study, and clears away only what is its own."""

import sys

import pytest
import studies
from browsing import until
from encoders import save_bert

from driftgraph.storage.folder import Folder
from driftgraph.web.workbench import jobs, orders

# The real worker, which stands still just before or after it commits, and leaves a file to say so.
PAUSING = """
import pathlib, sys, time
from driftgraph.storage.folder import Folder
from driftgraph.web.workbench import worker
commit = Folder.commit
def pausing(folder):
    if sys.argv[1] == "after":
        commit(folder)
    pathlib.Path(sys.argv[2]).touch()
    time.sleep(100)
Folder.commit = pausing
worker.main()
"""


@pytest.fixture
def queue():
    yield (made := jobs.Jobs())
    made.close()


def ended(job):
    until(lambda: not job.is_active)
    return job


@pytest.mark.parametrize(("moment", "state"), [("before", "cancelled"), ("after", "done")])
def test_a_cancel_says_whether_it_came_in_time(queue, small, tmp_path, monkeypatch, moment, state):
    monkeypatch.setattr(jobs, "_COMMAND", (sys.executable, "-c", PAUSING, moment, tmp_path / "paused"))
    job = queue.submit(small, orders.Edit("Classing", "corrections.overrule", ({"mouse": "name"},)))
    until((tmp_path / "paused").exists)
    queue.cancel(job)
    is_corrected = moment == "after"
    assert (ended(job).state, job.saved, "too late" in "".join(job.notes)) == (state, is_corrected, is_corrected)
    assert bool(Folder(small).manifest().corrections.kinds) == is_corrected


def test_a_cancel_between_the_two_looks_says_that_the_first_is_saved(queue, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_COMMAND", (sys.executable, "-c", PAUSING, "after", tmp_path / "paused"))
    studies.small_texts().to_csv(tmp_path / "texts.csv")
    settings = studies.QUICK | {"encoder": save_bert(tmp_path / "model")}
    job = queue.submit(tmp_path / "s", orders.Build(str(tmp_path), ["texts.csv"], settings, False))
    until((tmp_path / "paused").exists)
    queue.cancel(job)
    assert (ended(job).state, job.saved, studies.documents(tmp_path / "s")) == ("cancelled", True, 64)


def failing_build(tmp_path):
    return orders.Build(str(tmp_path), ["missing.csv"], {}, False)


def test_a_failed_job_leaves_the_folder_that_a_command_is_filling(queue, tmp_path):
    folder = Folder(tmp_path / "s")
    job = queue.submit(folder.path, failing_build(tmp_path))
    until(lambda: job.state == "running")  # it found no folder, and takes seconds to start
    with folder.writing():
        folder.build("texts-1", lambda into: (into / "documents").write_text("hours of work"))
        assert "Another command" in ended(job).error
        assert folder.is_whole("texts-1")
    assert "does not exist" in ended(queue.submit(folder.path, failing_build(tmp_path))).error
    assert folder.is_whole("texts-1")  # the command was interrupted, and can resume


def test_an_addition_is_undone(queue, small):
    studies.build(small, studies.small_texts(1, [1950]), add=True)
    job = ended(queue.submit(small, orders.Edit("Undoing", "undo")))
    assert (job.state, job.saved, studies.documents(small)) == ("done", True, 64)

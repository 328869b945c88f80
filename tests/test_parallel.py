import threading

import pytest

from driftgraph.parallel import Background, read_ahead
from driftgraph.progress import note, watched_by


@pytest.fixture(autouse=True, params=["1", "3"])
def threads(request, monkeypatch):
    monkeypatch.setenv("DRIFTGRAPH_THREADS", request.param)


class Notes(list):
    note = list.append

    def __bool__(self):
        return True


def test_background_jobs_run_in_turn_and_are_watched():
    with watched_by(notes := Notes()), Background() as background:
        wait = background.add(lambda: note("first"))
        background.add(lambda: note("second"))
        wait()
        assert notes[0] == "first"
    assert notes == ["first", "second"]


def test_a_failed_job_is_raised_and_no_later_one_runs():
    done = []
    with pytest.raises(ZeroDivisionError), Background() as background:
        background.add(lambda: 1 / 0)
        background.add(lambda: done.append("later"))
    assert not done


def test_an_error_of_the_caller_stops_a_running_job(monkeypatch):
    monkeypatch.setenv("DRIFTGRAPH_THREADS", "2")
    started, told = threading.Event(), []
    with pytest.raises(KeyboardInterrupt), Background() as background:
        background.add(lambda: (started.set(), told.append(background.stopped.wait(60))))
        started.wait(60)
        raise KeyboardInterrupt
    assert told == [True]


def test_reading_ahead_keeps_order_notes_and_errors():
    def items():
        yield from range(5)
        note("read")
        raise ValueError("cut short")

    found = []
    with watched_by(notes := Notes()), pytest.raises(ValueError, match="cut short"):
        found.extend(read_ahead(items()))
    assert (found, notes) == ([0, 1, 2, 3, 4], ["read"])

"""Orders under way. Each has a process of its own, so it can be cancelled and holds up no page."""

import os
import secrets
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Literal

import msgspec
import psutil

from driftgraph.errors import StudyError
from driftgraph.storage.databases import current_manifest
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest
from driftgraph.web.answers import MissingError
from driftgraph.web.workbench import worker
from driftgraph.web.workbench.orders import Order
from driftgraph.web.workbench.worker import Assignment, Event, Failure, Note, Saving, Step

State = Literal["waiting", "running", "done", "failed", "cancelled"]
_COMMAND = (sys.executable, "-P", "-m", worker.__name__)  # -P keeps the working folder off the import path
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
_DIED = "The work stopped unexpectedly, perhaps for want of memory. Try again, or use fewer texts."
_TOO_LATE = "It was too late to cancel: the study had been saved."


@dataclass
class Job:
    """`form` is the address at which the order can be corrected. `saved` is whether it changed the study."""

    id: str
    study: str
    title: str
    form: str | None
    state: State = "waiting"
    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    saved: bool = False

    @property
    def is_active(self) -> bool:
        return self.state in ("waiting", "running")

    def take(self, event: Step | Note | Failure) -> None:
        match event:
            case Step():
                self.steps[event.number : event.number + 1] = [event]
            case Note():
                self.notes.append(event.text)
            case Failure():
                self.error = event.text


def _start() -> "subprocess.Popen[bytes]":
    # Its own session keeps Ctrl-C for the app to handle.
    process = subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
    with suppress(psutil.Error):
        psutil.Process(process.pid).nice(_LOW_PRIORITY)
    return process


def _kill(process: "subprocess.Popen[bytes]") -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            child.kill()
    process.kill()


def _saved(folder: Folder, contents: list[str]) -> Manifest | None:
    """The study's version, if it is one of these."""
    with suppress(StudyError, OSError):
        if (manifest := current_manifest(folder)) and manifest.content in contents:
            return manifest
    return None


class Jobs:
    """The orders for one study are carried out in turn."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._queues: dict[str, ThreadPoolExecutor] = {}
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._cancelled: set[str] = set()
        self._lock = Lock()

    def all(self) -> list[Job]:
        return list(self._jobs.values())

    def get(self, name: str) -> Job:
        if name not in self._jobs:
            raise MissingError("There is no such job. The app may have been restarted since.")
        return self._jobs[name]

    def submit(self, study: Path, order: Order, form: str | None = None, then: Callable[[], None] | None = None) -> Job:
        """`then` is called if the order succeeds."""
        job = Job(secrets.token_hex(8), study.name, order.title, form)
        with self._lock:
            # Another try takes the place of one that failed.
            self._jobs = {
                name: each for name, each in self._jobs.items() if each.is_active or each.study != job.study or not form
            }
            self._jobs[job.id] = job
            self._queues.setdefault(study.name, ThreadPoolExecutor(1)).submit(self._run, job, study, order, then)
        return job

    def _follow(self, job: Job, assignment: Assignment) -> bool:
        """Whether the order was carried out."""
        with self._lock:
            if job.id in self._cancelled:
                return False
            process = self._processes[job.id] = _start()
            job.state = "running"
        being_saved = []
        with process:
            assert process.stdin and process.stdout
            with suppress(OSError), process.stdin:  # it may have been cancelled already
                process.stdin.write(msgspec.json.encode(assignment))
            for line in process.stdout:
                event = msgspec.json.decode(line, type=Event)
                if isinstance(event, Saving):
                    being_saved.append(event.content)
                else:
                    job.take(event)
        # A worker that is killed cannot say how far it got, so the study is asked.
        saved = _saved(Folder(assignment.study), being_saved)
        job.saved = saved is not None
        if saved and job.id in self._cancelled and assignment.order.is_met_by(saved):
            job.notes.append(_TOO_LATE)
            return True
        return process.returncode == 0

    def _run(self, job: Job, study: Path, order: Order, then: Callable[[], None] | None) -> None:
        folder, succeeded = Folder(study), False
        was_there = folder.is_ours
        try:
            succeeded = self._follow(job, Assignment(order, str(study), os.getpid()))
            if succeeded and then:
                then()
        finally:
            with self._lock:
                if self._processes.pop(job.id, None) and not was_there:
                    folder.remove_if_unfilled()
                job.state = "done" if succeeded else "cancelled" if job.id in self._cancelled else "failed"
                job.error = (job.error or _DIED) if job.state == "failed" else None

    def cancel(self, job: Job) -> None:
        with self._lock:
            self._cancelled.add(job.id)
            if job.id in self._processes:
                _kill(self._processes[job.id])
            elif job.state == "waiting":
                job.state = "cancelled"

    def forget(self, job: Job) -> None:
        self._jobs.pop(job.id, None)

    def close(self) -> None:
        for job in self.all():
            self.cancel(job)
        for queue in self._queues.values():
            queue.shutdown()

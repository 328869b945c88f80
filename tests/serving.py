"""driftgraph's own servers, on a free port of this machine."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import corpora
import httpx
from browsing import until

from driftgraph.web.access import OWNER_HEADER

MARKUP = "<script>document.title='ran'</script><img src=x onerror=alert(1)>"


@contextmanager
def running(*arguments, env=None):
    """A client of the command. It also has the `process`, its address as `site`, and as `entrance` with any token."""
    command = [sys.executable, "-m", "driftgraph", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | (env or {})) as process:
        try:
            while not (
                address := re.search(r"(http://[\d.:]+)/(?:\?token=([0-9a-f]+))?", line := process.stderr.readline())
            ):
                assert line, "the command ended"
            headers = {OWNER_HEADER: "1"} | ({"Authorization": f"Bearer {address[2]}"} if address[2] else {})
            with httpx.Client(base_url=address[1], timeout=120, trust_env=False, headers=headers) as client:
                client.site, client.entrance, client.process = address[1], address[0], process
                yield client
        finally:
            process.terminate()


def serving(path, *options, **named):
    return running("serve", path, *options, **named)


def app_on(folder):
    return running("app", folder, "--no-open")


def finished(app, job):
    """The last state of the job that the answer `job` began."""

    def ended():
        (state,) = (each for each in app.get("/api/jobs").json() if each["id"] == job.raise_for_status().json()["id"])
        return state["state"] not in ("waiting", "running") and state

    return until(ended)


def sense_of(sentence):
    """The true sense of "mouse" in a sentence of the made-up corpus."""
    return "device" if any(word in sentence.lower() for word in corpora.TOPICS[1]) else "animal"

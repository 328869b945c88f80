"""driftgraph's own servers, on a free port of this machine."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import corpora
import httpx

from driftgraph.web.access import OWNER_HEADER

MARKUP = "<script>document.title='ran'</script><img src=x onerror=alert(1)>"


@contextmanager
def running(*arguments, env=None):
    """A client of the command. It also has the `process`, and its address as `site`."""
    command = [sys.executable, "-m", "driftgraph", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | (env or {})) as process:
        try:
            while not (address := re.search(r"http://[\d.:]+", line := process.stderr.readline())):
                assert line, "the command ended"
            with httpx.Client(base_url=address[0], timeout=120, trust_env=False, headers={OWNER_HEADER: "1"}) as client:
                client.site, client.process = address[0], process
                yield client
        finally:
            process.terminate()


def serving(path, *options, **named):
    return running("serve", path, *options, **named)


def app_on(folder):
    return running("app", folder, "--no-open")


def sense_of(sentence):
    """The true sense of "mouse" in a sentence of the made-up corpus."""
    return "device" if any(word in sentence.lower() for word in corpora.TOPICS[1]) else "animal"

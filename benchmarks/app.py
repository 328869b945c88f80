"""Time the app's pages and labels on a study, alone and while another study is being built.

A page is opened afresh in Chromium, with nothing of it cached by the server. `screen` is the time until all that is in
the window is drawn, and `whole` until the last chart at the foot is too. The study is copied, since labels are written.
"""

import argparse
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from harness import DRIFTGRAPH, report

# isort: split
import httpx
import numpy as np
from playwright.sync_api import sync_playwright

from driftgraph.web.access import OWNER_HEADER

STUDY = "/studies/timed"
WORDS_A_ROUND = 5
STOPWATCH = """
new MutationObserver(() => {
  if (!document.querySelector("main h1")) return;
  const busy = [...document.querySelectorAll("[aria-busy]")];
  const mark = (name) => window[name] ??= new Promise((done) => requestAnimationFrame(() => done(performance.now())));
  if (busy.every((part) => part.getBoundingClientRect().top > innerHeight)) mark("screenDrawn");
  if (!busy.length) mark("wholeDrawn");
}).observe(document, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });"""


@contextmanager
def app_on(folder):
    command = [*DRIFTGRAPH, "app", folder, "--port", "0", "--no-open"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        address, token = re.search(r"(http://[\d.:]+)/\?token=(\w+)", process.stderr.readline()).groups()
        headers = {OWNER_HEADER: "1", "Authorization": f"Bearer {token}"}
        try:
            with httpx.Client(base_url=address, timeout=300, trust_env=False, headers=headers) as client:
                yield client
        finally:
            process.terminate()


def drawn(page, address):
    page.goto(STUDY + address)
    page.wait_for_function("() => window.wholeDrawn", timeout=300_000)
    return np.array(page.evaluate("Promise.all([screenDrawn, wholeDrawn])")) / 1000


def addresses(words):
    """By page."""
    words = list(map(quote, words))
    return {
        "findings": [f"/?search={word[:2]}" for word in words],
        "word": [f"/word/{word}" for word in words],
        "concordance": [f"/concordance?word={word}" for word in words],
        "collocates": [f"/collocates?word={word}" for word in words],
        "trends": [f"/trends?words={word}" for word in words],
        "axes": [f"/axes?word={word}&toward=peace&away=war" for word in words],
        "compare": [f"/compare?word={word}&other=world" for word in words],
    }


def label_seconds(client, word, labels=30):
    route, seconds = f"{STUDY}/api/labels?word={quote(word)}", []
    state = client.get(route).raise_for_status().json()
    for number in range(labels):
        label = {"place": state["next"][0]["place"], "sense": "abc"[number % 3], "corpus": state["corpus"]}
        started = time.perf_counter()
        state = client.post(route, json=label).raise_for_status().json()
        seconds.append(time.perf_counter() - started)
    return seconds


def measure(when, client, page, words):
    for name, own in addresses(words).items():
        screen, whole = np.transpose([drawn(page, address) for address in own])
        report(f"{when} {name}", screen=np.median(screen), screen_max=screen.max(), whole=np.median(whole))
    seconds = [each for word in (words[0], "peace") for each in label_seconds(client, word)]
    report(f"{when} label", median=np.median(seconds), p95=np.quantile(seconds, 0.95))


def start_build(client, corpus):
    draft = client.post("/api/drafts").json()["draft"]
    client.put(f"/api/drafts/{draft}/files/{corpus.name}", content=corpus.read_bytes()).raise_for_status()
    # Many epochs keep every core busy for longer than the pages take.
    order = {"study": "other", "draft": draft, "settings": {"epochs": 100, "pooled_start": False}}
    client.post("/api/builds", json=order).raise_for_status()
    while True:
        (job,) = client.get("/api/jobs").json()
        assert not job["error"], job["error"]
        if any(step["name"].startswith("Training") for step in job["steps"]):
            return
        time.sleep(0.5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path, help="of English texts")
    parser.add_argument("corpus", type=Path, help="to build meanwhile")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        shutil.copytree(args.study, Path(folder, "timed"))
        with app_on(folder) as client:
            words = [row["word"] for row in client.get(f"{STUDY}/api/changes").json()["items"]]
            quiet = ["--disable-background-networking"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
            page = browser.new_page(base_url=str(client.base_url), viewport={"width": 1280, "height": 800})
            page.set_extra_http_headers({"Authorization": client.headers["Authorization"]})
            page.add_init_script(STOPWATCH)
            report("first page", screen=drawn(page, "/")[0])
            time.sleep(5)  # as long as a person takes to read it
            measure("alone", client, page, words[1 : 1 + WORDS_A_ROUND])
            start_build(client, args.corpus)
            measure("building", client, page, words[1 + WORDS_A_ROUND : 1 + 2 * WORDS_A_ROUND])
            assert client.get("/api/jobs").json()[0]["state"] == "running"


if __name__ == "__main__":
    main()

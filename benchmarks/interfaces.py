"""Time each command through the command line, Python and HTTP, on the embedded graph and on Neo4j.

Run it on corpora of each size. Figures are seconds; Python's and HTTP's are for an open study, and uncached.
"""

import argparse
import re
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from harness import DRIFTGRAPH, clocked, neo4j, report, timed

# isort: split
import httpx
import numpy as np
from playwright.sync_api import sync_playwright

import driftgraph

QUERY = "MATCH (w:Word {study: $study}) RETURN count(w)"


def commands(study):
    """name: (arguments, route)"""
    word, other = study.changes(None).query("core")["word"][:2]
    first, last = study.snapshot.period_names[0], study.snapshot.period_names[-1]
    plain = {name: ([], name) for name in ("info", "changes", "turnover", "weak-links", "decay", "dynamics")}
    return plain | {
        "forecast": ([word], f"forecast?word={word}"),
        "word": ([word], f"words/{word}"),
        "concordance": ([word], f"concordance?word={word}"),
        "counterpart": ([word, last, first], f"counterpart?word={word}&source={last}&target={first}"),
        "similarity": ([word, other], f"similarity?word={word}&other={other}"),
        "cypher": ([QUERY], "cypher"),
    }


@contextmanager
def serving(path):
    with subprocess.Popen([*DRIFTGRAPH, "serve", path, "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        address = re.search(r"http://[\d.:]+", process.stderr.readline())[0]
        try:
            with httpx.Client(base_url=address, timeout=300, trust_env=False) as client:
                client.get("/healthz")
                time.sleep(3)  # as long as a person takes to open the page
                yield client
        finally:
            process.terminate()


def ask(client, route):
    return (
        client.post("/api/cypher", json={"query": QUERY}) if route == "cypher" else client.get(f"/api/{route}")
    ).raise_for_status()


def page_seconds(client, words):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        ).new_page()

        def draw(path):
            page.goto(f"{client.base_url}{path}")
            page.wait_for_selector("main h1")
            page.locator("[aria-busy]").first.wait_for(state="detached")

        draw("/")
        return [clocked(draw, f"/word/{word}") for word in words]


def crowd(client, words, seconds):
    def visitor(seed):
        rng, deadline, statuses = np.random.default_rng(seed), time.monotonic() + seconds, []
        while time.monotonic() < deadline:
            route = rng.choice(
                ["words/{}", "words/{}", "concordance?word={}", "changes?search={}", "figures/frequency?word={}"]
            )
            statuses.append(client.get("/api/" + route.format(rng.choice(words))).status_code)
        return statuses

    with ThreadPoolExecutor(32) as pool:
        statuses = np.concatenate(list(pool.map(visitor, range(32))))
    return {"requests": len(statuses), "errors": int((statuses != 200).sum())}


def measure(path, database, crowd_seconds):
    for name, arguments in (
        ("analyze", ["--neighbors", "9"]),
        ("analyze again", []),
        ("report", [path.with_suffix(".html")]),
    ):
        report(f"{database} {name}", cli=timed(*DRIFTGRAPH, name.split()[0], path, *arguments).seconds)
    with driftgraph.Study(path) as study, serving(path) as client:
        for name, (arguments, route) in commands(study).items():
            cli = min(timed(*DRIFTGRAPH, name, path, *arguments).seconds for _ in range(2))
            python = clocked(getattr(study, name.replace("-", "_")), *arguments)
            report(f"{database} {name}", cli=cli, python=python, http=clocked(ask, client, route))
        words = study.changes(None)["word"].sample(300, random_state=0).tolist()
        p95 = np.quantile([clocked(ask, client, f"words/{word}") for word in words], 0.95)
        pages = page_seconds(client, study.changes(10)["word"])
        report(
            f"{database} service",
            word_p95=p95,
            page_median=np.median(pages),
            page_max=max(pages),
            **crowd(client, words, crowd_seconds),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--period", default="decade")
    parser.add_argument("--crowd-seconds", type=float, default=60, help="for how long 32 clients ask at once")
    parser.add_argument("--study", type=Path, help="keep the study here; stages that it has are not made again")
    parser.add_argument("--embedded-only", action="store_true")
    args = parser.parse_args()
    report("--help", cli=timed(*DRIFTGRAPH, "--help").seconds)
    with tempfile.TemporaryDirectory() as folder:
        path = args.study or Path(folder) / "study"
        made = timed(*DRIFTGRAPH, "run", path, args.corpus, "--period", args.period)
        sizes = {name: driftgraph.Study(path).info()[name] for name in ("tokens", "words", "core_words")}
        report("embedded run", cli=made.seconds, peak_gb=made.peak_gb, **sizes, stages=made.stages)
        measure(path, "embedded", args.crowd_seconds)
        if not args.embedded_only:
            with neo4j() as server:
                for name in ("push", "push again"):
                    pushed = timed(*DRIFTGRAPH, "push", path, "--neo4j", server.uri, "--move")
                    report(f"neo4j {name}", cli=pushed.seconds, peak_gb=pushed.peak_gb, stages=pushed.stages)
                timed(*DRIFTGRAPH, "analyze", path, "--neighbors", "10")
                measure(path, "neo4j", args.crowd_seconds)


if __name__ == "__main__":
    main()

"""Send `serve` many mixed requests, and print its memory after each tenth of them. It must stay level.

The study needs a field with several values, such as the demo's `speaker`. Each subset is a new choice of them.
"""

import argparse
import random
import re
import subprocess
import time
from collections import Counter

from harness import DRIFTGRAPH, report

# isort: split
import httpx
import psutil

import driftgraph


def request(rng, words, field, values):
    """A route and its parameters. What a reader does seldom is seldom here too."""
    word, other = rng.sample(words, 2)
    subset = [f"{field}={value}" for value in rng.sample(values, len(values) * 2 // 3)]
    weighted = [
        (300, f"words/{word}", {}),
        (200, "concordance", {"word": word}),
        (150, "changes", {"search": word[:3]}),
        (100, "similarity", {"word": word, "other": other}),
        (100, "suggestions", {"typed": word[:4]}),
        (50, "weak-links", {"offset": rng.randrange(100)}),
        (50, "collocates", {"query": word}),
        (30, f"figures/{rng.choice(['trajectory', 'tiss', 'network', 'map'])}", {"word": word}),
        (10, f"words/the {word}", {}),
        (5, "trends", {"where": subset}),
        (5, "changes", {"where": subset}),
        (3, "groups", {"field": field, "first": rng.choice(values)}),
    ]
    return rng.choices([each[1:] for each in weighted], [each[0] for each in weighted])[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study")
    parser.add_argument("field")
    parser.add_argument("--requests", type=int, default=10_000)
    asked, rng = parser.parse_args(), random.Random(0)
    with driftgraph.Study(asked.study) as study:
        words = study.changes(None)["word"].tolist()
        values = sorted({each[asked.field] for each in study.concordance("the", top=3000)["metadata"]})
    command = [*DRIFTGRAPH, "serve", asked.study, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        address, started = re.search(r"http://[\d.:]+", server.stderr.readline())[0], time.perf_counter()
        try:
            with httpx.Client(base_url=f"{address}/api/", timeout=300, trust_env=False) as client:
                for tenth in range(1, 11):
                    chosen = (request(rng, words, asked.field, values) for _ in range(asked.requests // 10))
                    statuses = Counter(client.get(route, params=given).status_code for route, given in chosen)
                    memory = psutil.Process(server.pid).memory_info().rss >> 20
                    seconds = round(time.perf_counter() - started)
                    report(asked.requests * tenth // 10, megabytes=memory, seconds=seconds, statuses=statuses)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()

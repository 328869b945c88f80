"""Time the commands about queries, trends and groups on an English study, from the command line and over HTTP.

  questions.py STUDY FIELD FIRST SECOND

Figures are the best of three, in seconds on the clock and of processor time, which other work disturbs less. Over HTTP
each is the first answer to that query on a service that has answered another. The study keeps the comparison.
"""

import argparse
import resource
import sys
from pathlib import Path

from harness import DRIFTGRAPH, clocked, report, timed

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from serving import serving

QUERIES = ("foreign policy", "human rights", "disarm*", "poverty|hunger")  # the first only warms the service
POLES = {"toward": ["military", "weapons"], "away": ["food", "health"]}


def command_line(*arguments, times=3):
    def once():
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        return timed(*DRIFTGRAPH, *arguments).seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    clock, processor = map(min, zip(*(once() for _ in range(times)), strict=True))
    return {"clock": clock, "processor": processor}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("study")
    parser.add_argument("groups", nargs=3)
    args = parser.parse_args()
    poles = [f"--{name}={','.join(words)}" for name, words in POLES.items()]
    for name, more in {"concordance": [], "collocates": [], "axis": poles, "word": []}.items():
        report(name, **command_line(name, args.study, QUERIES[1], *more))
    for name in ("info", "trends"):
        report(name, **command_line(name, args.study))
    report("groups", **command_line("groups", args.study, *args.groups, times=1))
    report("groups again", **command_line("groups", args.study, *args.groups))
    report("robustness", **command_line("robustness", args.study, times=1))

    with serving(args.study) as client:

        def ask(route, query):
            parameters = {"word": query, "query": query, **POLES}
            client.get(f"/api/{route.format(query)}", params=parameters).raise_for_status()

        for route in ("concordance", "collocates", "axis", "words/{}"):
            first, *later = (clocked(ask, route, query) for query in QUERIES)
            report(f"GET {route}", first=first, best=min(later), worst=max(later))


if __name__ == "__main__":
    main()

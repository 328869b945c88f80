"""The whole job against the gensim pipeline of baseline.py, one after the other."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from documents import read_documents
from harness import DRIFTGRAPH, report, timed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="JSON Lines; by default the demo's texts")
    parser.add_argument("--period", default="7", help="in years")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        demo = timed(*DRIFTGRAPH, "demo", f"{folder}/demo")
        report("demo", seconds=demo.seconds)
        corpus = args.corpus or Path(folder, "demo.jsonl")
        if not args.corpus:
            corpus.write_text("".join(json.dumps(each) + "\n" for each in read_documents()))
        ours = timed(*DRIFTGRAPH, "run", f"{folder}/study", corpus, "--period", args.period)
        theirs = timed(
            sys.executable,
            Path(__file__).with_name("baseline.py"),
            corpus,
            f"{folder}/baseline",
            "--width",
            args.period,
        )
    report("baseline", seconds=theirs.seconds, peak_gb=theirs.peak_gb, stages=theirs.json)
    report(
        "run",
        seconds=ours.seconds,
        times_baseline=theirs.seconds / ours.seconds,
        peak_gb=ours.peak_gb,
        stages=ours.stages,
    )


if __name__ == "__main__":
    main()

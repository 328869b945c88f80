"""The whole job against a gensim pipeline, one after the other.

BASELINE is a script that takes `CORPUS OUT --width YEARS`; see docs/speed.md.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from harness import DRIFTGRAPH, report, timed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--period", default="7")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        demo = timed(*DRIFTGRAPH, "demo", f"{folder}/demo")
        report("demo", seconds=demo.seconds)
        ours = timed(*DRIFTGRAPH, "run", f"{folder}/study", args.corpus, "--period", args.period)
        theirs = timed(sys.executable, args.baseline, args.corpus, f"{folder}/baseline", "--width", args.period)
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

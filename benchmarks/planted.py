"""Accuracy on corpora with planted changes, and false discoveries on corpora with none. All settings are defaults.

PLANT is a script with the commands `make CORPUS OUT [options]` and `score OUT RANKING`; see docs/accuracy.md.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from harness import DRIFTGRAPH, report, timed

NULL = ("--changes", "0", "--decoys", "0")
# name: (options for planting, options for the run)
CASES = {
    "plain": ((), ()),
    "three": (("--changes", "3"), ()),
    "gradual": (("--gradual",), ()),
    "rare": (("--rare",), ()),
    "keep-dates": (("--keep-dates",), ()),
    "null": (NULL, ("--control",)),
    "null-countries": ((*NULL, "--deal-by", "country"), ("--control", "--cluster", "country")),
}


def measure(plant, corpus, case, seed, folder):
    planting, running = CASES[case]
    study, as_json = folder / "study", ("--format", "json")
    timed(sys.executable, plant, "make", corpus, folder, "--seed", seed, *planting)
    timed(*DRIFTGRAPH, "run", study, folder / "corpus.jsonl", "--period", "decade", *running)

    def score(command):
        (folder / "ranking.json").write_text(timed(*DRIFTGRAPH, command, study, "--all", *as_json).output)
        return timed(sys.executable, plant, "score", folder, folder / "ranking.json").json

    figures = score("changes")
    if case.startswith("null"):
        figures = {name: figures[name] for name in ("discoveries", "called_changed")}
        figures["slope_percent"] = 100 * timed(*DRIFTGRAPH, "decay", study, *as_json).json["slope"]
        figures["significant_var"] = timed(*DRIFTGRAPH, "dynamics", study, *as_json).json["significant"]
    else:
        figures["weak_links_average_precision"] = score("weak-links")["average_precision"]
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plant", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=["plain"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    args = parser.parse_args()
    for seed in args.seeds:
        for case in args.cases:
            with tempfile.TemporaryDirectory() as folder:
                report(
                    f"{args.corpus.name} {case} seed {seed}",
                    **measure(args.plant, args.corpus, case, seed, Path(folder)),
                )


if __name__ == "__main__":
    main()

"""Accuracy on corpora with planted changes. See docs/accuracy.md.

The period vectors get one epoch, which saves time and plays no part in these figures. All else is default.
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from documents import read_documents
from harness import DRIFTGRAPH, report, timed
from swaps import candidates, swap

PLANT = sys.executable, Path(__file__).with_name("plant.py")
CASES = {
    "plain": (),
    "frequent": (),
    "three": ("--changes", "3"),
    "gradual": ("--gradual",),
    "rare": ("--rare",),
    "keep-dates": ("--keep-dates",),
}
FREQUENT = 100_000


def add_frequent_words(folder, seed):
    rows, truth = read_documents(folder / "corpus.jsonl"), json.loads((folder / "truth.json").read_text())
    words = candidates(rows, FREQUENT, sys.maxsize)[:4]
    if len(words) < 4:
        sys.exit(f"The case `frequent` needs four content words with {FREQUENT:,} uses each.")
    truth["changed"] |= swap(rows, words, 1950, random.Random(seed))
    (folder / "corpus.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / "truth.json").write_text(json.dumps(truth))


def scored(study, command, folder):
    (folder / "ranking.json").write_text(timed(*DRIFTGRAPH, command, study, "--all", "--format", "json").output)
    return timed(*PLANT, "score", folder, folder / "ranking.json").json


def measure(corpus, case, seed, folder):
    if not (folder / "truth.json").exists():
        timed(*PLANT, "make", *([corpus] if corpus else []), folder, "--seed", seed, *CASES[case])
        if case == "frequent":
            add_frequent_words(folder, seed)
    study = folder / "study"
    timed(*DRIFTGRAPH, "run", study, folder / "corpus.jsonl", "--period", "decade", "--epochs", "1")
    weak_links = scored(study, "weak-links", folder)["average_precision"]
    figures = {name: value for name, value in scored(study, "changes", folder).items() if "lookalikes" not in name}
    ranking, truth = (json.loads((folder / name).read_text()) for name in ("ranking.json", "truth.json"))
    planted = [(rank, row) for rank, row in enumerate(ranking, 1) if row["word"] in truth["changed"]]
    shapes = [row["shape"] for _, row in planted if row["verdict"] == "changed"]
    figures["shapes"] = {str(shape): shapes.count(shape) for shape in dict.fromkeys(shapes)}
    if case == "frequent":
        figures["frequent"] = {
            row["word"]: [rank, row["verdict"]] for rank, row in planted if row["count"] > FREQUENT / 2
        }
    return figures | {"weak_links_average_precision": weak_links}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="JSON Lines; by default, the demo's texts")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=["plain"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument(
        "--keep", type=Path, help="a folder in which this corpus's texts and studies are kept and reused"
    )
    args = parser.parse_args()
    for seed in args.seeds:
        for case in args.cases:
            with tempfile.TemporaryDirectory() as temporary:
                folder = args.keep / f"{case}-{seed}" if args.keep else Path(temporary)
                report(f"{case} seed {seed}", **measure(args.corpus, case, seed, folder))


if __name__ == "__main__":
    main()

"""Whether findings hang on the periods: periods.py CORPUS "--period 20" "--breaks 1800,1850,1900" ...

Builds one study with default periods and again with each choice. For each two, it gives the share of one's `changed`
words that the other calls so too, and the share of those whose dates' intervals overlap.
The period vectors get one epoch, which saves time and plays no part in these figures.
"""

import argparse
import subprocess
import sys
import tempfile
from itertools import permutations
from pathlib import Path

import driftgraph


def findings(study, corpus, choice):
    command = [sys.executable, "-m", "driftgraph", "run", study, corpus, "--epochs", "1", *choice.split()]
    subprocess.run(command, check=True, capture_output=True)
    with driftgraph.Study(study) as opened:
        return opened.changes(top=None).set_index("word"), len(opened.info()["periods"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("choices", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        found = {
            choice or "default": findings(Path(folder, "study"), args.corpus, choice) for choice in ["", *args.choices]
        }
    for (name, (one, periods)), (other_name, (other, _)) in permutations(found.items(), 2):
        changed = one[one["verdict"] == "changed"]
        there = other.reindex(changed.index)
        both = there["verdict"] == "changed"
        overlap = (changed["earliest"] <= there["latest"]) & (there["earliest"] <= changed["latest"])
        print(
            f"{name} ({periods} periods, {len(changed)} changed) in {other_name}: {both.mean():.0%} stay, "
            f"{there['verdict'].isna().mean():.0%} are not studied; {overlap[both].mean():.0%} of the intervals overlap"
        )


if __name__ == "__main__":
    main()

"""False discoveries in the awkward corpora of nulls.py, and how well changes planted in them are still found.

Each seed calls the column of speakers something else. Settings are default, but for one epoch of the period vectors.
"""

import argparse
import random
import tempfile
from pathlib import Path

from harness import report
from nulls import shapes
from swaps import candidates, swap

# isort: split
import numpy as np
import pandas as pd

import driftgraph

COLUMNS = ("orator", "handle", "by")
PLANTED = 20


def run(rows):
    with (
        tempfile.TemporaryDirectory() as folder,
        driftgraph.run(Path(folder) / "study", pd.DataFrame(rows), epochs=1) as study,
    ):
        return study.changes(None), study.turnover(None), study.info()


def false_discoveries(rows):
    ranking, turnover, info = run(rows)
    return {
        "changed": ranking.query("verdict == 'changed'")["word"].tolist(),
        "significant": int((ranking["q"] <= 0.05).sum()),
        "turnover": len(turnover),
        "unit": info["unit"],
        "within": info["within"],
    }


def planted(rows, seed):
    rng, rows = random.Random(seed), [dict(row) for row in rows]
    pool = candidates(rows, 200, 1000)
    words = [pool[at] for at in sorted(rng.sample(range(len(pool)), PLANTED))]
    swap(rows, words, 2003, rng)
    ranking = run(rows)[0]
    ranks = np.flatnonzero(ranking["word"].isin(words)) + 1
    called = ranking.query("verdict == 'changed'")["word"]
    precision = float((np.arange(1, len(ranks) + 1) / ranks).sum() / PLANTED)
    return {"average_precision": precision, "called": len(called), "called_rightly": int(called.isin(words).sum())}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="as for nulls.py")
    parser.add_argument("--other", type=Path, help="as for nulls.py")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--plant", action="store_true", help=f"plant {PLANTED} changes in each")
    args = parser.parse_args()
    for seed in args.seeds:
        for name, rows in shapes(seed, COLUMNS[seed % len(COLUMNS)], args.corpus, args.other).items():
            report(f"{name} seed {seed}", **(planted(rows, seed) if args.plant else false_discoveries(rows)))


if __name__ == "__main__":
    main()

"""Agreement of `degree` and `score` with human judgements: Spearman's rho over all gold words. See docs/kinds.md.

The period vectors get one epoch, which saves time and plays no part in these figures. All else is default.
"""

import argparse
import tempfile
from pathlib import Path

from harness import report

# isort: split
import numpy as np
import pandas as pd
from scipy.stats import spearmanr

import driftgraph

MEASURES = ("degree", "score")


def read_gold(files):
    """Files of word TAB grade, and optionally TAB 1 if it changed. The last may be a second file's only value."""
    tables = [pd.read_csv(file, sep="\t", header=None, index_col=0, keep_default_na=False) for file in files]
    gold = pd.concat(tables, axis=1)
    return gold.set_axis(["grade", "changed"][: gold.shape[1]], axis=1)


def rows_for(gold, corpus, breaks, seed, folder):
    with driftgraph.run(folder, corpus, breaks=breaks, seed=seed, epochs=1) as study:
        return pd.concat(study.changes(words=[word]) for word in gold.index).set_axis(gold.index)


def rho(values, grades):
    return spearmanr(values.fillna(values.min() - 1), grades)[0]  # a word without a value ranks last


def verdicts(rows, gold):
    counts = {}
    for name, judged in (("changed", 1), ("unchanged", 0)) if "changed" in gold else ():
        counts[f"judged_{name}"] = rows["verdict"][gold["changed"] == judged].value_counts().to_dict()
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", nargs="+", action="append", required=True, metavar="CORPUS BREAK GOLD", dest="sets")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--keep", type=Path, help="a folder in which the studies are kept and reused")
    args = parser.parse_args()
    runs = []
    for corpus, breaks, *gold_files in args.sets:
        gold, name = read_gold(gold_files), Path(corpus).name.partition(".")[0]
        for seed in args.seeds:
            with tempfile.TemporaryDirectory() as temporary:
                rows = rows_for(gold, corpus, breaks, seed, Path(args.keep or temporary) / f"{name}-{seed}")
            runs.append(rows[list(MEASURES)].assign(grade=gold["grade"], name=name))
            figures = {measure: rho(rows[measure], gold["grade"]) for measure in MEASURES}
            report(f"{name} seed {seed}", **figures, words=len(gold), **verdicts(rows, gold))

    def mean_rho(tables, measure):
        return np.mean([rho(table[measure], table["grade"]) for table in tables])

    def resampled(draw):
        """All seeds of a set get the same words."""
        seeds = {name: [draw, at] for at, name in enumerate(dict.fromkeys(run["name"].iloc[0] for run in runs))}
        return [
            run.iloc[np.random.default_rng(seeds[run["name"].iloc[0]]).integers(len(run), size=len(run))]
            for run in runs
        ]

    draws = [resampled(draw) for draw in range(300)]
    for measure in MEASURES:
        low, high = np.quantile([mean_rho(tables, measure) for tables in draws], [0.025, 0.975])
        report(f"mean of {measure}", spearman=mean_rho(runs, measure), low=low, high=high)


if __name__ == "__main__":
    main()

"""Agreement of the change score with human judgements: Spearman's rho over all gold words, the mean of three seeds."""

import argparse
import tempfile
from pathlib import Path

from harness import report

# isort: split
import numpy as np
import pandas as pd
from scipy.stats import spearmanr

import driftgraph


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("gold", type=Path, help="word TAB value")
    parser.add_argument("--breaks", default="0")
    args = parser.parse_args()
    gold = pd.read_csv(args.gold, sep="\t", names=["word", "value"], index_col="word")["value"]
    runs = []
    for seed in range(3):
        with (
            tempfile.TemporaryDirectory() as folder,
            driftgraph.run(Path(folder) / "study", args.corpus, breaks=args.breaks, seed=seed) as study,
        ):
            scores = study.changes(None, words=list(gold.index)).set_index("word")["score"].reindex(gold.index)
        runs.append(scores.fillna(scores.min() - 1).to_numpy())  # a word without a score ranks last
        report(f"seed {seed}", spearman=spearmanr(runs[-1], gold)[0], unscored=int(scores.isna().sum()))

    def mean_rho(words):
        return np.mean([spearmanr(run[words], gold.to_numpy()[words])[0] for run in runs])

    draws = np.random.default_rng(0).integers(len(gold), size=(2000, len(gold)))
    low, high = np.quantile([mean_rho(words) for words in draws], [0.025, 0.975])
    report("mean", spearman=mean_rho(np.arange(len(gold))), low=low, high=high, words=len(gold))


if __name__ == "__main__":
    main()

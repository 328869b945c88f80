"""Tables 1 to 3 of Eger & Mehler (2016) with their recipe, each beside the same on shuffled dates."""

import argparse
import tempfile
from pathlib import Path

from harness import DRIFTGRAPH, report, timed

# isort: split
import driftgraph


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--period", default="7")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        recipe = "--paper", "--control", "--pos", "--lemmatize", "--language", "en"
        made = timed(*DRIFTGRAPH, "run", f"{folder}/study", args.corpus, "--period", args.period, *recipe)
        study = driftgraph.Study(f"{folder}/study")
        report("run", seconds=made.seconds, peak_gb=made.peak_gb, words=study.info()["words"])
        for weight in ("raw", "corrected"):
            for dates, fit in (("real", study.decay(weight)), ("shuffled", study.decay(weight)["control"])):
                figures = {name: fit[name] for name in ("slope", "adj_r2", "negative_share", "median_word_adj_r2")}
                report(f"table 1, {weight}, {dates}", **figures)
            report(f"table 2, {weight}", words=study.weak_links(10, weight)["word"].tolist())
        for neighbors in (5, 10, 20):
            for order in (1, 2):
                found = study.dynamics(neighbors, order, top=None)
                for dates, fit in (("real", found), ("shuffled", found["control"])):
                    figures = {name: fit[name] for name in ("adj_r2", "centered_adj_r2", "error", "baseline_error")}
                    report(f"table 3, n {neighbors}, p {order}, {dates}", **figures)
                negative = int((found["negative"]["q"] <= 0.05).sum())
                report("significant", all=found["significant"], negative=negative)
        study.close()


if __name__ == "__main__":
    main()

"""Whether `trends` finds nothing once a study's dates are shuffled, and how often its intervals then cover 0.

trends.py STUDY [--seeds 10]
"""

import argparse

import numpy as np
from harness import report

import driftgraph

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("study")
    parser.add_argument("--seeds", type=int, default=10)
    args = parser.parse_args()
    with driftgraph.Study(args.study) as study:
        dates, discoveries, covered = study.snapshot.corpus.dates, [], []
        for seed in range(args.seeds):
            study.reload().snapshot.corpus.dates = np.random.default_rng(seed).permutation(dates)
            found = study.trends(top=None)
            discoveries.append(int((found["kind"] != "unclear").sum()))
            covered.append(((found["low"] <= 0) & (found["high"] >= 0)).mean())
    report("shuffled dates", discoveries=discoveries, slope_covers_0=np.mean(covered))

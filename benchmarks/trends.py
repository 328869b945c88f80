"""Whether `trends` finds nothing once a study's dates are shuffled, and how often its intervals then cover 0.

trends.py STUDY [--seeds 10]
"""

import argparse
from unittest.mock import patch

import numpy as np
from harness import report

import driftgraph
from driftgraph.questions.subset import dates_of

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("study")
    parser.add_argument("--seeds", type=int, default=10)
    args = parser.parse_args()
    with driftgraph.Study(args.study) as study:
        dates, discoveries, covered = study.ask(dates_of), [], []
        for seed in range(args.seeds):
            shuffled = np.random.default_rng(seed).permutation(dates)
            with patch("driftgraph.questions.counts.trends.dates_of", return_value=shuffled):
                found = study.reload().trends(top=None)
            discoveries.append(int((found["kind"] != "unclear").sum()))
            covered.append(((found["low"] <= 0) & (found["high"] >= 0)).mean())
    report("shuffled dates", discoveries=discoveries, slope_covers_0=np.mean(covered))

"""How good the demo's period vectors are with each way of training them: WordSim-353, the mean over the periods."""

import tempfile
from pathlib import Path

from harness import report

# isort: split
import numpy as np
from gensim.test.utils import datapath

import driftgraph


def main():
    with tempfile.TemporaryDirectory() as folder:
        for pooled_start, epochs in ((False, 5), (False, 20), (True, 5), (True, 20)):
            with driftgraph.demo(Path(folder) / "demo", pooled_start=pooled_start, epochs=epochs, min_count=5) as study:
                sets = map(study.vectors, study.snapshot.period_names)
                wordsim = np.mean([each.evaluate_word_pairs(datapath("wordsim353.tsv"))[1][0] for each in sets])
                report(f"pooled start {pooled_start}, {epochs} epochs", wordsim=wordsim)


if __name__ == "__main__":
    main()

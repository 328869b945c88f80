"""The whole job against the gensim pipeline of baseline.py, one after the other.

On an x86 processor, the job is also timed with Numba, NumPy and BLAS held to AVX2, which is all that most laptops have.
The baseline is never held back.
"""

import argparse
import json
import platform
import random
import re
import sys
import tempfile
from pathlib import Path

from documents import read_documents
from harness import DRIFTGRAPH, report, timed

AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2,+popcnt,+lzcnt,+f16c",
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}
PASSAGE = 150  # words, as in an abstract


def passages(documents):
    for document in documents:
        sentences, words = [], 0
        for sentence in re.split(r"(?<=[.!?])\s+", document["text"]):
            sentences.append(sentence)
            if (words := words + len(sentence.split())) >= PASSAGE:
                yield {"year": document["year"], "text": " ".join(sentences)}
                sentences, words = [], 0


def written(args, folder):
    if args.corpus and not args.passages:
        return args.corpus
    rows = read_documents(args.corpus)
    rows = random.Random(0).sample(list(passages(rows)), args.passages) if args.passages else rows
    (corpus := Path(folder, "corpus.jsonl")).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return corpus


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="JSON Lines; by default the demo's texts")
    parser.add_argument("--period", default="7", help="in years")
    parser.add_argument("--passages", type=int, help="use so many short passages of the corpus instead")
    args = parser.parse_args()
    processors = {"run": {}} | ({"run with AVX2": AVX2} if platform.machine() == "x86_64" else {})
    with tempfile.TemporaryDirectory() as folder:
        corpus, runs = written(args, folder), {}
        for at, (name, held) in enumerate(processors.items()):
            timed(*DRIFTGRAPH, "demo", f"{folder}/demo-{at}", **held)  # so that the kernels are compiled
            runs[name] = timed(*DRIFTGRAPH, "run", f"{folder}/study-{at}", corpus, "--period", args.period, **held)
        baseline = sys.executable, Path(__file__).with_name("baseline.py")
        theirs = timed(*baseline, corpus, f"{folder}/baseline", "--width", args.period)
    report("baseline", seconds=theirs.seconds, peak_gb=theirs.peak_gb, stages=theirs.json)
    for name, ours in runs.items():
        times = theirs.seconds / ours.seconds
        report(name, seconds=ours.seconds, times_baseline=times, peak_gb=ours.peak_gb, stages=ours.stages)


if __name__ == "__main__":
    main()

"""The tuned trainer against gensim's `corpus_file` mode: the same sentences, window, epochs and cores.

Each trains the periods of CORPUS. gensim trains one period at a time on every core, and driftgraph one on each core.
"""

import argparse
import tempfile
import time
from itertools import product
from pathlib import Path

from harness import report

# isort: split
import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from gensim.test.utils import datapath

from driftgraph.embeddings.space import Recipe, Sentences
from driftgraph.embeddings.training import train
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.documents import read_documents
from driftgraph.ingest.encode import encode_corpus
from driftgraph.ingest.options import Reading
from driftgraph.ingest.periods import DatedTexts, by_length
from driftgraph.ingest.records import Report
from driftgraph.parallel import cores, thread_map


def quality(sets):
    """Means over the periods."""
    pairs = {"wordsim": "wordsim353.tsv", "simlex": "simlex999.txt"}
    scores = {
        name: np.mean([each.evaluate_word_pairs(datapath(file))[1][0] for each in sets]) for name, file in pairs.items()
    }
    return scores | {
        "analogy": np.mean([each.evaluate_word_analogies(datapath("questions-words.txt"))[0] for each in sets])
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--period", default="7")
    parser.add_argument("--last", type=int, default=4, help="how many of the last periods to train")
    parser.add_argument("--models", nargs="+", default=["skipgram", "cbow"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        encode_corpus(read_documents([args.corpus], Reading(), Report()), Reading(), Report(), Path(folder))
        corpus = Corpus(Path(folder))
        documents, words = corpus.documents, np.append(corpus.words["key"].to_numpy(object), "\n")
        period = by_length(
            DatedTexts(*(documents[name].to_numpy() for name in ("start", "end", "tokens"))), args.period
        ).of_document
        runs = [documents[period == at] for at in np.unique(period)[-args.last :]]
        files = [f"{folder}/{at}.txt" for at in range(len(runs))]
        for run, file in zip(runs, files, strict=True):
            Path(file).write_text(" ".join(words[corpus.tokens[run["first"].min() :][: run["size"].sum()]]))

        for model, seed in product(args.models, args.seeds):

            def ours(run, model=model, seed=seed):
                text = Sentences(corpus.tokens, run["first"].to_numpy(), run["size"].to_numpy(), len(corpus.words))
                return train(text, Recipe(model), [seed])

            ours(runs[0][:3])  # compile, or load what was compiled
            clock = [time.perf_counter()]
            spaces = list(thread_map(ours, runs))
            clock.append(time.perf_counter())
            theirs = [
                Word2Vec(corpus_file=file, sg=int(model == "skipgram"), workers=cores(), seed=seed).wv for file in files
            ]
            clock.append(time.perf_counter())
            sets = [KeyedVectors(100) for _ in spaces]
            for keyed, space in zip(sets, spaces, strict=True):
                keyed.add_vectors(words[space.words].tolist(), space.vectors)
            seconds = np.diff(clock)
            report(
                f"{model} seed {seed} driftgraph",
                seconds=seconds[0],
                times_gensim=seconds[1] / seconds[0],
                **quality(sets),
            )
            report(f"{model} seed {seed} gensim", seconds=seconds[1], **quality(theirs))


if __name__ == "__main__":
    main()

"""The second look: what it does to labelled words' ranks, to judged degrees, and to corpora in which nothing changed.

Each STUDY is an analyzed study without a second look. It is given one, and keeps it.
"""

import argparse
import resource
import time
from pathlib import Path

from harness import report

# isort: split
import pandas as pd

import driftgraph
from driftgraph.pipeline.stages import second_look
from driftgraph.storage.second_look import summary_of


def before_and_after(path, args, words=None):
    with driftgraph.Study(path) as study:
        study.analyze(encoder="none")
        before, started = study.changes(None, words=words).set_index("word"), time.process_time()
        study.analyze(encoder=args.encoder, encoder_words=words)
        seconds, look = time.process_time() - started, summary_of(study.snapshot)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        report(path.name, words=look.words, uses=look.uses, cpu_seconds=seconds, peak_gb=peak)
        return {"default": before, "second look": study.changes(None, words=words).set_index("word")}


def ranks(args):
    labels = pd.read_csv(args.labels, sep="\t", index_col="word")["kind"]
    for name, table in before_and_after(args.study, args).items():
        rank = pd.Series(range(1, len(table) + 1), table.index).reindex(labels.index, fill_value=len(table))
        senses, lookalikes = rank[labels == "sense"], rank[~labels.isin(["sense", "topic"])]
        report(
            name,
            median_rank=senses.median(),
            called_sense=int((table["kind"].reindex(senses.index) == "sense").sum()),
            lookalikes_in_top_100=int((lookalikes <= 100).sum()),
            changed=int((table["verdict"] == "changed").sum()),
            ranks=senses.sort_values().to_dict(),
            top=" ".join(table.index[:30]),
        )


def judged(args):
    rows = []
    for study, file in zip(args.pairs[::2], args.pairs[1::2], strict=True):
        gold = pd.read_csv(file, sep="\t", header=None, index_col=0, keep_default_na=False)[1]
        tables = before_and_after(study, args, list(gold.index))
        degrees = {name: table["degree"].rename(str.lower).reindex(gold.index) for name, table in tables.items()}
        rows.append({name: degree.fillna(-1).corr(gold, "spearman") for name, degree in degrees.items()})
        report(study.name, **rows[-1])
    report("mean", **pd.DataFrame(rows).mean())


def nulls(args):
    for study in args.studies:
        tables = before_and_after(study, args)
        report(study.name, **{name: list(table.index[table["verdict"] == "changed"]) for name, table in tables.items()})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="default")
    parser.add_argument("--candidates", type=int, help="read at most so many, to save time")
    commands = parser.add_subparsers(required=True)
    parsers = {run: commands.add_parser(run.__name__) for run in (ranks, judged, nulls)}
    for run, command in parsers.items():
        command.set_defaults(run=run)
    parsers[ranks].add_argument("study", type=Path)
    parsers[ranks].add_argument("labels", type=Path, help="a table with the columns word and kind")
    parsers[judged].add_argument("pairs", nargs="+", type=Path, metavar="STUDY GOLD")
    parsers[nulls].add_argument("studies", nargs="+", type=Path)
    args = parser.parse_args()
    if args.candidates is not None:
        second_look.ROUNDS = tuple((min(words, args.candidates), uses) for words, uses in second_look.ROUNDS)
    args.run(args)


if __name__ == "__main__":
    main()

"""How well the ranking tells changes of sense from their lookalikes. See docs/kinds.md.

labels STUDY TABLE   ranks and kinds of labelled words; TABLE has the columns word and kind
top STUDY [TABLE]    the kinds that TABLE gives the top 30; without it, their sentences, to be read
planted CORPUS       100 senses and 80 lookalikes planted by plant.py
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from harness import DRIFTGRAPH, report, timed

# isort: split
import numpy as np
import pandas as pd

import driftgraph
from driftgraph.analytics.change.categories import LOOKALIKES

PLANT = sys.executable, Path(__file__).with_name("plant.py")
TOP, SENTENCES, CHARACTERS = 30, 6, 32


def read_kinds(file):
    return pd.read_csv(file, sep="\t", comment="#", keep_default_na=False, index_col="word")["kind"]


def labels(args):
    kinds = read_kinds(args.table)
    with driftgraph.Study(args.study) as study:
        ranking = study.changes(None).set_index("word")
    found = ranking.assign(rank=np.arange(len(ranking)) + 1).reindex(kinds.index).fillna({"rank": len(ranking)})
    senses, alike = found[kinds == "sense"], found[kinds.isin(LOOKALIKES)]
    report(
        "senses",
        words=len(senses),
        median_rank=senses["rank"].median(),
        right_kind=int((senses["kind"] == "sense").sum()),
    )
    wrong = alike["kind"][alike["kind"] != kinds[alike.index]].fillna("none").to_dict()
    in_top = alike.index[alike["rank"] <= 100].tolist()
    report("lookalikes", words=len(alike), in_top_100=in_top, right_kind=len(alike) - len(wrong), wrong=wrong)


def show(study, row):
    """Sentences drawn at random, not those that the product would choose."""
    uses = study.concordance(row["word"], top=None)
    corpus = study.snapshot.corpus
    later = corpus.dates[corpus.document_at(uses["place"].to_numpy())] >= study.word(row["word"], 0)["split_date"]
    print(f"\n{row['word']}: {row['old_use']} -> {row['new_use']}")
    for name, side in (("old", uses[~later]), ("new", uses[later])):
        drawn = side.sample(min(SENTENCES, len(side)), random_state=0).itertuples()
        print(f"  {name}:", " | ".join(f"{use.left[-CHARACTERS:]}_{use.right[:CHARACTERS]}" for use in drawn))


def top(args):
    with driftgraph.Study(args.study) as study:
        ranking = study.changes(TOP)
        if args.table is None:
            for row in ranking.to_dict("records"):
                show(study, row)
            return
    kinds = read_kinds(args.table).reindex(ranking["word"]).fillna("unread")
    report("top", **kinds.value_counts().to_dict(), not_senses=kinds[kinds != "sense"].to_dict())


def planted(args):
    for seed in args.seeds:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(args.keep or temporary) / f"lookalikes-{seed}"
            if not (folder / "truth.json").exists():
                timed(*PLANT, "make", args.corpus, folder, "--seed", seed, "--lookalikes", 20)
            # The period vectors play no part in these figures.
            timed(*DRIFTGRAPH, "run", folder / "study", folder / "corpus.jsonl", "--period", "decade", "--epochs", 1)
            ranking = timed(*DRIFTGRAPH, "changes", folder / "study", "--all", "--format", "json").json
            (folder / "ranking.json").write_text(json.dumps(ranking))
            report(f"seed {seed}", **timed(*PLANT, "score", folder, folder / "ranking.json").json)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for run, tables in ((labels, None), (top, "?")):
        command = commands.add_parser(run.__name__)
        command.add_argument("study", type=Path)
        command.add_argument("table", type=Path, nargs=tables)
        command.set_defaults(run=run)
    command = commands.add_parser("planted")
    command.add_argument("corpus", type=Path)
    command.add_argument("--seeds", nargs="+", type=int, default=[0])
    command.add_argument("--keep", type=Path, help="a folder in which the texts and studies are kept and reused")
    command.set_defaults(run=planted)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()

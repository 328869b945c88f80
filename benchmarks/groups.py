"""Whether `groups` and `gap` find what was planted, and nothing else.

  groups.py CORPUS.jsonl OUT [--seed N] [--period 7] [--deal-by country]

The texts keep their dates, and so their real changes. They go to two groups at random, and 100 words take 15-50%
of their uses from another word in one group or the other. Thirty more fields deal the same texts again: one by one,
in whole values of --deal-by, and with a chance that rises from 0.1 to 0.9 over time. Every discovery there is false.
OUT keeps the study, so a second run only measures.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
from documents import read_documents
from harness import report
from plant import WORD

import driftgraph
from driftgraph.questions.groups.differences import groups
from driftgraph.questions.groups.gap import gap

SEEDS = 10


def deal(documents, deal_by, rng):
    years = [each["year"] for each in documents]
    first, span = min(years), max(years) - min(years)
    for seed in range(SEEDS):
        wholes = {value: rng.choice("AB") for value in sorted({each[deal_by] for each in documents})}
        for each in documents:
            late = (each["year"] - first) / span
            # Half of these drift from one group to the other, and half switch in a year that is no period's first.
            chance = 0.1 + 0.8 * (late if seed % 2 else late > 0.3 + seed / 23)
            each[f"texts{seed}"], each[f"wholes{seed}"] = rng.choice("AB"), wholes[each[deal_by]]
            each[f"dates{seed}"] = "AB"[rng.random() < chance]


def plant(documents, rng, number=100):
    counts = Counter(word for each in documents for word in WORD.findall(each["text"].lower()))
    total = counts.total()
    pool = sorted(word for word, count in counts.items() if 4e-5 <= count / total <= 4e-4 and len(word) > 2)
    rng.shuffle(pool)
    shares = {pool.pop(): {"AB"[at % 2]: rng.uniform(0.15, 0.5)} for at in range(number)}
    recipients = {}
    for word in shares:
        donor = next((other for other in pool if counts[other] >= 0.6 * counts[word]), pool[0])
        pool.remove(donor)
        recipients[donor] = word

    def rewrite(word, group):
        if word in shares:
            return "" if rng.random() < shares[word].get(group, 0) else word
        if to := recipients.get(word):
            return to if rng.random() < shares[to].get(group, 0) * counts[to] / counts[word] else ""
        return word

    for each in documents:
        group = each["planted"] = rng.choice("AB")
        each["text"] = WORD.sub(lambda found, group=group: rewrite(found[0], group), each["text"].lower())
    return sorted(shares)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--period", default="7")
    parser.add_argument("--deal-by", default="country")
    parser.add_argument("--nulls", type=int, default=SEEDS, help="How many seeds of each kind to measure.")
    args = parser.parse_args()
    if not (args.out / "truth.json").exists():
        rng, documents = random.Random(args.seed), read_documents(args.corpus)
        deal(documents, args.deal_by, rng)
        planted = plant(documents, rng)
        driftgraph.run(args.out / "study", documents, period=args.period, analyze=False).close()
        (args.out / "truth.json").write_text(json.dumps(planted))

    with driftgraph.Study(args.out / "study") as study:  # `ask` stores nothing
        planted = json.loads((args.out / "truth.json").read_text())
        found = study.ask(groups, "planted", top=None)
        ranks, changed = np.flatnonzero(found["word"].isin(planted)) + 1, found["verdict"] == "changed"
        report(
            "planted",
            average_precision=(np.arange(1, len(ranks) + 1) / ranks).sum() / len(planted),
            discoveries=int((found["q"] <= 0.05).sum()),
            called_changed=int(changed.sum()),
            called_rightly=int(found["word"][changed].isin(planted).sum()),
        )
        for kind in ("texts", "wholes", "dates") if args.nulls else ():
            discoveries, covered, flat, level = [], [], [], []
            for field in (f"{kind}{seed}" for seed in range(args.nulls)):
                discoveries.append(int((study.ask(groups, field, top=None)["q"] <= 0.05).sum()))
                apart = study.ask(gap, field)
                covered += [each["low"] <= 0 <= each["high"] for each in apart["periods"] if each["gap"] is not None]
                flat.append(apart["trend"] == "unclear")
                level.append(apart["moved_first"] is None)
                study.reload()
            covers = {"gap": np.mean(covered), "slope": np.mean(flat), "lead": np.mean(level)}
            report(f"random {kind}", discoveries=discoveries, **{f"{name}_covers_0": n for name, n in covers.items()})


if __name__ == "__main__":
    main()

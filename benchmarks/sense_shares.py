"""Do the intervals of senses' shares cover the truth, and do shuffled dates give no history?

A made-up word takes its uses from two or three real words of a study, so the sense of every use is known.
"""

import argparse
from dataclasses import dataclass

from harness import report

# isort: split
import numpy as np
import pandas as pd

import driftgraph
from driftgraph.parallel import single_threaded_blas
from driftgraph.senses import induction, tagging
from driftgraph.senses.history import Life, life
from driftgraph.senses.in_study.finder import SenseFinder, even_sample
from driftgraph.senses.shares import induced_shares
from driftgraph.senses.uses import UseWindows, corpus_uses


@dataclass
class MadeUp:
    uses: UseWindows
    sense: np.ndarray
    period: np.ndarray
    document: np.ndarray

    def shares(self, sense, periods):
        return pd.Series(self.sense == sense).groupby(self.period).mean().reindex(range(periods)).to_numpy()


class Maker:
    def __init__(self, study, seed):
        self.finder, self.rng = SenseFinder(driftgraph.Study(study).snapshot), np.random.default_rng(seed)
        self.corpus, self.dates = self.finder.corpus, np.array(self.finder.snapshot.document_periods, int)
        self.periods, words = self.dates.max() + 1, self.corpus.words
        self.pool = np.flatnonzero(
            words["count"].between(300, 6000) & (words["capitalized"] < 0.2) & (words["text"].str.len() > 3)
        )

    def word(self, sources, rates, dates, size):
        """About `size` uses, with the `sources` mixed at `rates` [period, sense] as far as they have enough."""
        places = [self.corpus.places_of(source) for source in sources]
        when, chosen = [dates[self.corpus.document_at(each)] for each in places], []
        for period, wanted in enumerate(np.bincount(when[0], minlength=self.periods) * min(size / len(when[0]), 1)):
            for sense, count in enumerate(self.rng.multinomial(round(wanted), rates[period])):
                chosen += [
                    (place, sense) for place in self.rng.permutation(places[sense][when[sense] == period])[:count]
                ]
        at, sense = np.array(sorted(chosen)).T
        uses, document = corpus_uses(self.corpus, at), self.corpus.document_at(at)
        uses.around[np.isin(uses.around, sources)] = len(self.corpus.words)  # a nearby use would give the sense away
        return MadeUp(uses, sense, dates[document], document)


def covered(shares, sense, truth):
    known = np.isfinite(truth)
    low, high = shares.low[known, sense], shares.high[known, sense]
    return pd.DataFrame(
        {"coverage": (low - 1e-9 <= truth[known]) & (truth[known] <= high + 1e-9), "width": high - low}
    ).assign(error=np.abs(shares.share[known, sense] - truth[known]))


def induced(maker, count, shuffle):
    """A second sense takes 15% to 70% of the uses from some period on. It is found if a sense's F1 is over 0.5."""
    rows, found, dated = [], 0, 0
    for _ in range(count):
        onset, dates = (
            maker.rng.integers(2, maker.periods),
            maker.rng.permutation(maker.dates) if shuffle else maker.dates,
        )
        rate = maker.rng.uniform(0.15, 0.7) * (np.arange(maker.periods) >= onset)
        word = maker.word(
            maker.rng.choice(maker.pool, 2, replace=False), np.column_stack([1 - rate, rate]), dates, 1200
        )
        x = maker.finder.use_embedder(word.uses)
        inventory = induction.induce(x, word.period, word.document)
        chosen = inventory.probabilities(x).argmax(axis=1)
        f1 = 2 * np.bincount(chosen, word.sense) / (np.bincount(chosen) + word.sense.sum())
        if inventory.splits:
            shares = induced_shares(chosen, inventory.held_out, word.period, word.document, maker.periods)
            rows.append(covered(shares, f1.argmax(), word.shares(1, maker.periods)).assign(found=f1.max() > 0.5))
            found += f1.max() > 0.5
            dated += life(inventory.probabilities(x), f1.argmax(), word.period, word.document).born == onset
    rows = pd.concat(rows)
    report(
        "induced, " + ("shuffled dates" if shuffle else "real dates"),
        found=found / count,
        born_rightly=dated / count,
        **rows[rows["found"]].drop(columns="found").mean(),
        coverage_of_any_split=rows["coverage"].mean(),
    )


def null(maker, count):
    """Real words, on shuffled dates."""
    split = dated = 0
    for word in maker.rng.choice(maker.pool, count):
        places = maker.corpus.places_of(word)
        places = places[even_sample(maker.finder.period_at(places), 3000)]
        document, x = maker.corpus.document_at(places), maker.finder.use_embedder(corpus_uses(maker.corpus, places))
        period = maker.rng.permutation(maker.dates)[document]
        probabilities = induction.induce(x, period, document).probabilities(x)
        split += probabilities.shape[1] > 1
        dated += any(life(probabilities, sense, period, document) != Life() for sense in range(probabilities.shape[1]))
    report("nothing planted, shuffled dates", words=count, several_senses=int(split), born_dead_or_trending=int(dated))


def tag(maker, word, labelled):
    blocks, label_of = (
        (lambda rows: maker.finder.lexicon.blocks(word.uses[rows], pd.Index([""]))),
        np.full(len(word.sense), -1),
    )
    seen, senses = np.unique(word.sense[labelled], return_inverse=True)
    tagger, scores = (
        tagging.fit(blocks(labelled), senses, word.period[labelled], maker.periods),
        np.zeros((len(label_of), len(seen))),
    )
    label_of[labelled] = np.arange(len(labelled))
    for period in np.unique(word.period):
        scores[word.period == period] = tagger.scores(blocks(word.period == period), period)
    return seen, tagging.tag(tagger, scores, word.period, word.document, label_of, 0)


def tagged(maker, count):
    """Two or three senses of unequal, drifting shares. In half of the words they are near neighbors."""
    rng, lexicon, rows = maker.rng, maker.finder.lexicon, []
    vectors = lexicon.topical[lexicon.row[maker.pool]]
    for number in range(count):
        senses, near = 2 + number % 2, np.argsort(-vectors @ rng.choice(vectors))[: 12 if number % 4 < 2 else None]
        trend = np.linspace(-1, 1, maker.periods)[:, None] * rng.normal(size=senses)
        rates = np.exp(trend + rng.normal(0, 0.3, trend.shape)) * [1, 0.25, 0.12][:senses]
        sources = maker.pool[np.r_[near[0], rng.choice(near[1:], senses - 1, replace=False)]]
        word = maker.word(sources, rates / rates.sum(axis=1, keepdims=True), maker.dates, 900)
        few, many = (np.linspace(0, len(word.sense) - 1, size).astype(int) for size in (30, 60))
        doubted = np.argsort(tag(maker, word, few)[1].probabilities.max(axis=1) + np.isin(range(len(word.sense)), few))[
            :30
        ]
        for name, labelled in {"30": few, "60": many, "30 + 30 least certain": np.r_[few, doubted]}.items():
            seen, found = tag(maker, word, labelled)
            for at, sense in enumerate(seen):
                rows.append(
                    covered(found.shares, at, word.shares(sense, maker.periods)).assign(labels=name, minority=sense > 0)
                )
    for name, own in pd.concat(rows).groupby("labels"):
        minority = own["coverage"][own["minority"]].mean()
        report(f"tagged, {name}", **own[["coverage", "width", "error"]].mean(), minority_coverage=minority)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study")
    parser.add_argument("--words", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    maker = Maker(args.study, args.seed)
    with single_threaded_blas():
        induced(maker, args.words, shuffle=True)
        induced(maker, args.words, shuffle=False)
        null(maker, 3 * args.words)
        tagged(maker, args.words // 2)


if __name__ == "__main__":
    main()

"""Whether q-values and intervals mean what they say, on a finished study's texts with their dates permuted at random.

Nothing is trained again: the pooled space knows no dates. A planted word is given some of the places of another.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

from harness import report

# isort: split
import numpy as np

import driftgraph
from driftgraph.analytics.change.estimation.estimates import estimate
from driftgraph.analytics.change.estimation.survey import survey
from driftgraph.analytics.change.estimation.verdict import Reference, effect_of, judge
from driftgraph.analytics.change.turnover import turnover
from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.partition import by_date, by_period
from driftgraph.analytics.design.time_scale import TimeScale
from driftgraph.analytics.graphs.decay import decay
from driftgraph.questions.measuring import measurer_of

WORDS_AN_ONSET = 40


@dataclass
class Plant:
    word: np.ndarray
    donor: np.ndarray
    share: float


class Permuted:
    """The study with each document, or each whole cluster, on the date of a random document."""

    def __init__(self, snapshot, seed, whole_clusters=False):
        source = np.random.default_rng(seed).permutation(len(snapshot.document_periods))
        if whole_clusters:
            source = source[np.unique(snapshot.grouping.clusters[0], return_inverse=True)[1]]
        self.snapshot, self.seed, self.dates = snapshot, seed, snapshot.corpus.dates[source]
        self.period = snapshot.document_periods[source]
        self.prepared = self.cut(by_date if snapshot.manifest.outline.searches_dates else by_period, self.period)

    def cut(self, partition, period):
        snapshot = self.snapshot
        documents = replace(Documents.of(snapshot.corpus, period), dates=self.dates)
        return measurer_of(snapshot).prepare(partition(documents, snapshot.grouping, snapshot.periods, self.seed))

    def mixed(self, plants, year, rng):
        """Each word's places, with a share of those from `year` on taken from its donor."""
        lists = []
        for plant in plants:
            word, donor = plant.word, plant.donor
            later, lent = (self.dates[self.snapshot.corpus.document_at(places)] >= year for places in (word, donor))
            kept = word[~later | (rng.random(len(word)) >= plant.share)]
            taken = donor[lent & (rng.random(len(donor)) < plant.share * len(word) / len(donor))]
            lists.append(np.sort(np.r_[kept, taken]))
        return lists

    def at_known_break(self, lists, year):
        return estimate(self.cut(by_period, (self.dates >= year).astype(int)), lists)


def nothing_changed(snapshot, seeds, whole_clusters):
    uses, lexical = snapshot.corpus.places_of_each(snapshot.words["id"]), measurer_of(snapshot).lexical
    significant, listed, slopes, small_p = [], [], [], []
    for seed in seeds:
        permuted = Permuted(snapshot, seed, whole_clusters)
        prepared = permuted.cut(by_period, permuted.period)
        counts = np.array([prepared.units.count(places) for places in uses])
        core = np.repeat((counts >= snapshot.settings.min_count).all(axis=1, keepdims=True), counts.shape[1], axis=1)
        found = survey(permuted.prepared, prepared, uses, core)
        judged = judge(found.estimates, lexical, Reference.of(found.estimates, lexical))
        significant.append(int((judged.q <= 0.05).sum()))
        small_p.append(np.mean(judged.p[np.isfinite(judged.p)] <= 0.01))
        listed.append(len(turnover(uses, counts, prepared.units)))
        scale = TimeScale.of(snapshot.periods)
        slopes.append(100 * decay(found.links.corrected(scale), "corrected", scale)["slope"])
    name = "whole clusters permuted" if whole_clusters else "documents permuted"
    report(
        name,
        significant=significant,
        p_under_1_percent=np.mean(small_p),
        turnover=listed,
        steepest=max(slopes, key=abs),
    )


def choose_plants(snapshot, rng):
    uses, share = snapshot.corpus.places_of_each(snapshot.words["id"]), snapshot.corpus.frequency[snapshot.words["id"]]
    pool, plants = np.flatnonzero((share >= 2e-5) & (share <= 4e-4)), []
    for word in rng.choice(pool, WORDS_AN_ONSET, replace=False):
        donor = rng.choice(pool[(share[pool] >= 0.6 * share[word]) & (pool != word)])
        plants.append(Plant(uses[word], uses[donor], rng.uniform(0.15, 0.5)))
    return plants


def holds(permuted, low, high, year):
    """Whether intervals of bins hold the first text from `year` on, or the year itself."""
    starts = permuted.prepared.calendar.starts
    return (starts[low] <= starts[starts >= year].min()) & (np.append(starts, np.inf)[high + 1] > year)


def coverage(snapshot, seeds):
    """The true effect is the mean, over all permutations, of the unbiased estimate at the known break."""
    rng, lexical, periods = np.random.default_rng(seeds[0]), np.ones(WORDS_AN_ONSET), snapshot.periods
    permutations, covered = [Permuted(snapshot, seed) for seed in seeds], {"changed_at": [], "onset": [], "effect": []}
    some = snapshot.corpus.places_of_each(snapshot.words["id"][::10])
    unchanged = estimate(permutations[0].prepared, some)
    reference, shapes = Reference.of(unchanged, np.ones(len(some))), []
    for period in periods[2:-1:2]:
        plants, inside = choose_plants(snapshot, rng), np.floor((period.start + period.end) / 2)
        lists = [permuted.mixed(plants, period.start, rng) for permuted in permutations]
        known = [
            permuted.at_known_break(each, period.start) for permuted, each in zip(permutations, lists, strict=True)
        ]
        distance = np.mean([each.change.distance for each in known], axis=0)
        effect = np.mean([effect_of(distance, each) for each in known], axis=0)
        for permuted, each in zip(permutations, lists, strict=True):
            found = estimate(permuted.prepared, each)
            judged, timing = judge(found, lexical, reference), found.timing
            covered["effect"] += list(((judged.effect_low <= effect) & (effect <= judged.effect_high))[found.tested])
            covered["changed_at"] += list(holds(permuted, timing.earliest, timing.latest, period.start)[judged.dated])
            shapes += list(timing.shape[judged.moved])

            found = estimate(permuted.prepared, permuted.mixed(plants, inside, rng))
            timing, dated = found.timing, judge(found, lexical, reference).dated
            covered["changed_at"] += list(holds(permuted, timing.earliest, timing.latest, inside)[dated])
            covered["onset"] += list(holds(permuted, timing.onset_low, timing.onset_high, inside)[dated])
    figures = {name: float(np.mean(values)) for name, values in covered.items()}
    report(
        "coverage", **figures, cases=len(covered["effect"]), steps_called_abrupt=np.mean(np.array(shapes) == "abrupt")
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--parts", nargs="+", choices=("documents", "clusters", "coverage"), default=["coverage"])
    parser.add_argument("--seeds", nargs="+", type=int, default=list(range(10)))
    args = parser.parse_args()
    with driftgraph.Study(args.study) as study:
        for part in args.parts:
            if part == "coverage":
                coverage(study.snapshot, args.seeds)
            else:
                nothing_changed(study.snapshot, args.seeds, part == "clusters")


if __name__ == "__main__":
    main()

"""The context words that set some of a word's uses apart from others, once lookalikes are set aside."""

from typing import Annotated

import numpy as np
from typing_extensions import TypedDict

from driftgraph.analytics.change import drivers
from driftgraph.analytics.change.filtering.names import CasingProfile
from driftgraph.analytics.change.filtering.use_filter import UseFilter
from driftgraph.analytics.change.showing import group_of, weights_of
from driftgraph.arrays import spread_out
from driftgraph.columns import About
from driftgraph.storage.records import load_record
from driftgraph.storage.snapshot import Snapshot

SAMPLED_USES = 1500
EXCLUDED, HABITS = "excluded.npy", "habits.npz"


class Driver(TypedDict):
    word: Annotated[str, About("A context word.")]
    share: Annotated[float, About("The share of these uses that stand near it. Those in a set phrase count for less.")]
    other_share: Annotated[float, About("The same among the other uses.")]


def use_filter_of(snapshot: Snapshot) -> UseFilter:
    """What tells a study's lookalike uses, those that its user excluded among them."""

    def make() -> UseFilter:
        if "meaning" not in snapshot.stages:
            return UseFilter(snapshot.corpus)
        stage = snapshot.stage("meaning")
        casing = load_record(CasingProfile, stage / HABITS) if (stage / HABITS).exists() else None
        return UseFilter(snapshot.corpus, np.load(stage / EXCLUDED), casing)

    return snapshot.remembered("sieve", make)


def contrast(snapshot: Snapshot, own: np.ndarray, other: np.ndarray, as_written: bool = False) -> list[Driver]:
    """The context words typical of the uses at `own` against those at `other`. `as_written` keeps the lookalikes."""
    use_filter, samples = use_filter_of(snapshot), [spread_out(places, SAMPLED_USES) for places in (own, other)]
    groups = [
        group_of(use_filter, each.places, weights_of(each, as_written)) for each in use_filter.filter_each(samples)
    ]
    texts = snapshot.corpus.words["text"]
    return [
        {"word": texts.iloc[each.word], "share": each.share, "other_share": each.other_share}
        for each in drivers.drivers(groups[0], groups[1], use_filter.frequency)
    ]

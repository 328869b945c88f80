"""The context words that set some of a word's uses apart from others."""

from typing import Annotated

import numpy as np
from typing_extensions import TypedDict

from driftgraph.analytics import drivers
from driftgraph.arrays import spread_out
from driftgraph.columns import About
from driftgraph.storage.snapshot import Snapshot

SAMPLED_USES = 1500


class Driver(TypedDict):
    word: Annotated[str, About("A context word.")]
    share: Annotated[float, About("The share of these uses that stand near it.")]
    other_share: Annotated[float, About("The same among the other uses.")]


def contrast(snapshot: Snapshot, own: np.ndarray, other: np.ndarray) -> list[Driver]:
    """The context words typical of the uses at `own` against those at `other`."""
    corpus = snapshot.corpus
    own, other = spread_out(own, SAMPLED_USES), spread_out(other, SAMPLED_USES)
    groups = [(corpus.contexts(places, drivers.REACH), corpus.document_at(places)) for places in (own, other)]
    typical = drivers.drivers(groups[0], groups[1], snapshot.frequency)
    texts = corpus.words["text"]
    return [{"word": texts.iloc[word], "share": share, "other_share": rest} for word, share, rest in typical]

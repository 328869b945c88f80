"""Why a word has its kind, in words that a reader can check against the concordance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from driftgraph.analytics.change.categories import EXCLUDED_BY_USER
from driftgraph.analytics.change.filtering.use_filter import Reason
from driftgraph.analytics.change.kinds.constants import HINT_OF_GARBLE
from driftgraph.analytics.change.kinds.rules import Features, has_confusion, main_reason
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.surface import snippets

_ENOUGH_FOR_A_PERCENTAGE = 100
_WORTH_A_MENTION = 0.25
_OPENINGS = {
    Reason.PHRASE: "“{quote}”",
    Reason.NAME: "a name, as in “{quote}”",
    Reason.FORMULA: "a heading, label or other formula, as in “{quote}”",
    Reason.MISREADING: "broken, garbled or foreign, as in “{quote}”",
    Reason.EXCLUDED: EXCLUDED_BY_USER + ", as in “{quote}”",
}


@dataclass(frozen=True)
class SideNames:
    """What each side's uses are called, and the two together."""

    first: str = "earlier uses"
    second: str = "later uses"
    both: str = "old and new uses"

    @classmethod
    def of(cls, groups: Sequence[str] | None) -> Self:
        return cls() if groups is None else cls(f"uses by {groups[0]}", f"uses by {groups[1]}", "the two groups' uses")

    def __getitem__(self, side: int) -> str:
        return self.second if side else self.first


def _amount(share: float, read: int, whole: bool, uses: str) -> str:
    if whole or read >= _ENOUGH_FOR_A_PERCENTAGE:
        return f"{share:.0%} of {uses}"
    return f"{round(share * read)} of {read} sampled {uses}"


def _lookalikes(corpus: Corpus, features: Features, reason: np.ndarray, names: SideNames) -> list[str]:
    """Each word's `reason` with its share and a typical use. Empty for Reason.NONE, or without such a use."""
    tally, every = features.tally, np.arange(len(features))
    side = tally.share[every, :, reason].argmax(axis=1)
    example, is_phrase = tally.example[every, side, reason], reason == Reason.PHRASE
    shown = np.flatnonzero(example >= 0)
    first, last = np.where(is_phrase, tally.offset.clip(max=0), -1), np.where(is_phrase, tally.offset.clip(0), 1)
    texts = [""] * len(features)
    for row, quote in zip(shown.tolist(), snippets(corpus, example[shown], first[shown], last[shown]), strict=True):
        at = row, side[row]
        amount = _amount(tally.share[at][reason[row]], tally.read[at], tally.whole[at], names[side[row]])
        texts[row] = f"{_OPENINGS[reason[row]].format(quote=quote)}: {amount}"
    return texts


def _stands_for(corpus: Corpus, features: Features, row: int, names: SideNames) -> str:
    confusion, uses = corpus.words["text"].iloc[features.confusion[row]], names[features.confusion_side[row]]
    return f"stands for “{confusion}” in about {round(features.confusion_share[row], 1):.0%} of {uses}"


def _amid_noise(garbled: np.ndarray, names: SideNames) -> str:
    share, uses = round(garbled.max(), 1), names[int(garbled.argmax())]
    return f"a fragment, or amid garbled text or another language, in about {share:.0%} of {uses}"


def overlap_reasons(
    kind: np.ndarray, distances: np.ndarray, passing: np.ndarray, holds: np.ndarray, names: SideNames
) -> np.ndarray:
    """For each word, how alike its two sides' mean contexts are. `distances` is one minus their cosine."""
    alike = np.rint(100 * (1 - np.nan_to_num(distances)).clip(0, 1)).astype(int).tolist()
    opening = np.select(
        [kind == "sense", passing, ~holds], ["other contexts", "a passing episode", "a slight shift"], "other subjects"
    )
    lines = (f"{said}: {names.both} are {share}% alike" for said, share in zip(opening.tolist(), alike, strict=True))
    return np.array(list(lines), object)


def with_lookalikes(lines: np.ndarray, corpus: Corpus, features: Features, names: SideNames) -> np.ndarray:
    """In place of a word's line, the lookalike that accounts for its change; after it, a large one that does not."""
    reason, gain = main_reason(features), features.tally.gain[:, Reason.PHRASE :]
    beside = np.where(gain.max(axis=1) >= _WORTH_A_MENTION, Reason.PHRASE + gain.argmax(axis=1), Reason.NONE)
    found = np.array(_lookalikes(corpus, features, np.where(reason == Reason.NONE, beside, reason), names), object)
    lines = np.select([found == "", reason == Reason.NONE], [lines, lines + "; also " + found], found)
    garbled = (reason == Reason.MISREADING) & (features.tally.ocr_noise.max(axis=1) >= HINT_OF_GARBLE)
    for row in np.flatnonzero(garbled).tolist():
        lines[row] = _amid_noise(features.tally.ocr_noise[row], names)
    for row in np.flatnonzero(has_confusion(features)).tolist():
        lines[row] = _stands_for(corpus, features, row, names)
    return lines

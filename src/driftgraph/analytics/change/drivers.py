"""The context words that set one group of a word's uses apart from another, and uses that show them."""

from dataclasses import dataclass

import numpy as np

REACH = 4
_READABLE = 14  # words in a sentence


@dataclass(frozen=True)
class Group:
    """A row for each use. `contexts` holds word ids around it, with -1 for those that do not count."""

    contexts: np.ndarray
    documents: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class ContextWord:
    word: int
    share: float  # of the group's uses that stand near it
    other_share: float


@dataclass(frozen=True)
class _Shares:
    words: np.ndarray
    share: np.ndarray  # of the uses that stand near each
    documents: np.ndarray  # in which they do


def _shares(group: Group) -> _Shares:
    """A use weighs less the more uses its document has, so that one long text does not speak for all."""
    _, document, sizes = np.unique(group.documents, return_inverse=True, return_counts=True)
    weights, contexts = group.weights * sizes[document] ** -0.5, group.contexts
    around = np.sort(np.where(contexts == contexts[:, [REACH]], -1, contexts), axis=1)
    use, slot = np.nonzero(np.diff(around, axis=1, prepend=-1) > 0)
    words, word = np.unique(around[use, slot], return_inverse=True)
    spread = np.bincount(np.unique(word * len(sizes) + document[use]) // max(len(sizes), 1), minlength=len(words))
    return _Shares(words, np.bincount(word, weights[use]) / max(weights.sum(), 1e-9), spread)


def drivers(own: Group, other: Group, frequency: np.ndarray, count: int = 8) -> list[ContextWord]:
    """The words typical of `own` against `other`, whose contexts reach REACH words to each side.

    A word counts for its gain in share, on the square-root scale where noise is even, and for how much commoner it
    is here than anywhere in the corpus. That keeps "the" out without a stop list.
    """
    here, there = _shares(own), _shares(other)
    elsewhere = np.zeros(len(here.words))
    _, in_own, in_other = np.intersect1d(here.words, there.words, assume_unique=True, return_indices=True)
    elsewhere[in_own] = there.share[in_other]
    expected = 2 * REACH * frequency[here.words]
    noise = 0.5 * np.sqrt(1 / max(len(own.weights), 1) + 1 / max(len(other.weights), 1))
    gain = np.sqrt(here.share) - np.sqrt(elsewhere) - 0.5 * noise
    widespread = here.documents >= min(2, len(np.unique(own.documents)))
    score = gain.clip(0) * np.log(here.share / expected).clip(0, 3) * widespread
    best = [at for at in np.argsort(-score, kind="stable")[:count] if score[at] > 0]
    return [ContextWord(int(here.words[at]), float(here.share[at]), float(elsewhere[at])) for at in best]


def examples(group: Group, typical: list[int], flaws: np.ndarray, count: int) -> list[int]:
    """Uses from different documents that between them show the `typical` words, in whole sentences of few words.

    The contexts reach well past REACH, so that they show how long each sentence is. A use with one of `flaws` is
    chosen only for want of others.
    """
    contexts, documents = group.contexts, group.documents
    middle = contexts.shape[1] // 2
    near = contexts[:, middle - REACH : middle + REACH + 1]
    has, value = (near[:, :, None] == np.array(typical, int)).any(axis=1), np.arange(1, len(typical) + 1) ** -0.5
    cut_off = (contexts[:, [0, -1]] >= 0).any(axis=1)
    awkward = np.log((contexts >= 0).sum(axis=1).clip(1) / _READABLE) ** 2 + cut_off + flaws + 5 * (group.weights == 0)
    chosen: list[int] = []
    for _ in range(min(count, len(contexts))):
        best = int(np.argmax((has * value).max(axis=1, initial=0) + 0.3 * has @ value - awkward))
        chosen.append(best)
        value[has[best]] *= 0.2
        awkward[documents == documents[best]] += 10
        awkward[(near == near[best]).all(axis=1)] += 100
        awkward[best] = np.inf
    return sorted(chosen)

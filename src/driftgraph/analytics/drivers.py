"""The context words that set one group of a word's uses apart from another, and uses that show them."""

import numpy as np

REACH = 4


def _shares(contexts: np.ndarray, documents: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The words in `contexts` [use, 2 * REACH + 1], the share of uses near each, and its number of documents.

    A use weighs less the more uses its document has, so that one long text does not speak for all.
    """
    _, document, sizes = np.unique(documents, return_inverse=True, return_counts=True)
    weights = sizes[document] ** -0.5
    around = np.sort(np.where(contexts == contexts[:, [REACH]], -1, contexts), axis=1)
    use, slot = np.nonzero(np.diff(around, axis=1, prepend=-1) > 0)
    words, word = np.unique(around[use, slot], return_inverse=True)
    spread = np.bincount(np.unique(word * len(sizes) + document[use]) // max(len(sizes), 1), minlength=len(words))
    return words, np.bincount(word, weights[use]) / max(weights.sum(), 1e-9), spread


def drivers(
    own: tuple[np.ndarray, np.ndarray], other: tuple[np.ndarray, np.ndarray], frequency: np.ndarray, count: int = 8
) -> list[tuple[int, float, float]]:
    """Word ids typical of `own` (contexts, documents) against `other`, with their shares in both.

    A word counts for its gain in share, on the square-root scale where noise is even, and for how much commoner it
    is here than anywhere in the corpus. That keeps "the" out without a stop list.
    """
    words, share, spread = _shares(*own)
    other_words, other_shares, _ = _shares(*other)
    elsewhere = np.zeros(len(words))
    _, here, there = np.intersect1d(words, other_words, assume_unique=True, return_indices=True)
    elsewhere[here] = other_shares[there]
    chance = 2 * REACH * frequency[words]
    noise = 0.5 * np.sqrt(1 / max(len(own[0]), 1) + 1 / max(len(other[0]), 1))
    gain = np.sqrt(share) - np.sqrt(elsewhere) - 0.5 * noise
    score = gain.clip(0) * np.log(share / chance).clip(0, 3) * (spread >= min(2, len(np.unique(own[1]))))
    best = [at for at in np.argsort(-score, kind="stable")[:count] if score[at] > 0]
    return [(int(words[at]), float(share[at]), float(elsewhere[at])) for at in best]


def examples(contexts: np.ndarray, documents: np.ndarray, typical: list[int], count: int) -> list[int]:
    """Uses from different documents that between them show the `typical` words, in sentences of readable length.

    `contexts` reaches well past REACH, so that it shows how long each sentence is.
    """
    middle = contexts.shape[1] // 2
    has = (contexts[:, middle - REACH : middle + REACH + 1, None] == np.array(typical, int)).any(axis=1)
    worth = 1 / np.arange(1, len(typical) + 1)
    awkward = np.abs(np.log((contexts >= 0).sum(axis=1) / 16)) * 0.25
    chosen: list[int] = []
    for _ in range(min(count, len(contexts))):
        best = int(np.argmax(has @ worth - awkward))
        chosen.append(best)
        worth[has[best]] *= 0.3
        awkward[documents == documents[best]] += 10
        awkward[(contexts == contexts[best]).all(axis=1)] += 100
        awkward[best] = np.inf
    return sorted(chosen)

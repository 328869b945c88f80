"""Titles and given names, which show a name where the text has no capitals: "senator cash".

A title is followed by many different words that occur mostly after it, and each of those only for a while.
"""

import numpy as np

from driftgraph.analytics.design.thinning import even_places
from driftgraph.ingest.corpus import END, Corpus

_LEAST_USES, _MOST_FREQUENT, _SAMPLED = 8, 3e-4, 16  # of a word that may be a name
_ITS_OWN, _LIFT = 0.2, 100  # a title's own follower has it before this share of its uses, so many times chance
_LEAST_FOLLOWERS, _LEAST_SHARE = 10, 0.25  # a title has so many of its own, and they follow this share of its uses
_A_WHILE = 0.25  # of the corpus holds the middle half of a name's uses. That tells "Mr" from a genitive's "des"


def titles(corpus: Corpus) -> np.ndarray:
    """For each word id, and for END: whether it is one."""
    counts, size = np.diff(corpus.use_bounds), len(corpus.words) + 1
    frequency = np.append(counts / len(corpus.uses), 1)
    words = np.flatnonzero((counts >= _LEAST_USES) & (frequency[:-1] < _MOST_FREQUENT))
    places, owner = even_places(corpus, words, _SAMPLED)
    pairs, together = np.unique(owner * size + corpus.tokens[places - 1] % size, return_counts=True)
    row, before = np.divmod(pairs, size)
    share = together / np.bincount(owner)[row]
    own = (together >= 3) & (share >= np.maximum(_ITS_OWN, _LIFT * frequency[before]))
    follower, before, share = words[row[own]], before[own], share[own]

    first, third = (corpus.uses[corpus.use_bounds[follower] + counts[follower] * k // 4].astype(int) for k in (1, 3))
    followers = np.bincount(before, minlength=size)
    passing = np.bincount(before, third - first < _A_WHILE * len(corpus.tokens), size)
    followed = np.bincount(before, share * counts[follower], size) / np.append(counts, 1).clip(1)
    found = (followers >= _LEAST_FOLLOWERS) & (followed >= _LEAST_SHARE) & (passing >= 2 / 3 * followers)
    found[END] = False
    return found

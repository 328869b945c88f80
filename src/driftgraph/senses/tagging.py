"""From a few labelled uses of a word to the senses of all its uses."""

import numpy as np
import pandas as pd

from driftgraph.senses.classifier import Tagger
from driftgraph.senses.features import Lexicon
from driftgraph.senses.uses import Uses

_REFITS, _USES_A_REFIT = 20, 300


def fit(labelled: Uses, senses: np.ndarray, period: np.ndarray, periods: int, lexicon: Lexicon) -> Tagger:
    """Near periods are alike, and those a third of the study apart hardly so."""
    ordinals = np.arange(periods)
    likeness = np.exp(-3 * np.abs(ordinals[:, None] - ordinals) / (periods - 1))
    return Tagger(lexicon.blocks(labelled, pd.Index(labelled.forms).unique()), period, senses, likeness)


def tag(
    tagger: Tagger, labelled: Uses, uses: Uses, period: np.ndarray, lexicon: Lexicon, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Probabilities [use, sense], and the variance [period, sense] of their means over other choices of labels."""
    rng, forms = np.random.default_rng(seed), pd.Index(labelled.forms).unique()
    refits = [tagger.resampled(rng) for _ in range(_REFITS)]
    probabilities, doubt = np.zeros((len(uses), tagger.count)), np.zeros((len(tagger.likeness), tagger.count))
    for ordinal in np.unique(period):
        blocks = lexicon.blocks(uses[period == ordinal], forms)
        probabilities[period == ordinal] = tagger.probabilities(blocks, ordinal, tagger.coefficients)
        sample = [block[:: max(1, block.shape[0] // _USES_A_REFIT)] for block in blocks]
        doubt[ordinal] = np.var([tagger.probabilities(sample, ordinal, each).mean(axis=0) for each in refits], axis=0)
    return probabilities, doubt

"""How much of a word is grammar. Such a word's contexts follow style and syntax, so its score is discounted."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.embeddings.space import Space

_COMMONEST = 5000
_CLOSED_CLASS = 350  # about how many function words a language has
_DISCOUNT = 0.6


def _grammar_ranks(pooled: Space) -> np.ndarray:
    """Rank the commonest words: frequent, with a short vector, and near the words that make up half of all text."""
    counts, vectors = pooled.counts[:_COMMONEST], pooled.vectors[:_COMMONEST].astype(float)
    units = unit_rows(unit_rows(vectors) - unit_rows(vectors).mean(axis=0))
    half = units[: np.searchsorted(np.cumsum(counts), pooled.counts.sum() / 2) + 1].mean(axis=0)
    signs = pd.DataFrame({"count": counts, "short": -np.linalg.norm(vectors, axis=1), "near": units @ half})
    return ndtri((signs.rank() - 0.5) / len(signs)).sum(axis=1).rank(ascending=False).to_numpy()


def lexical_weights(pooled: Space, words: pd.DataFrame) -> np.ndarray:
    """From 1 for a content word down to 0.16, for `words` with `id`, `text` and `word_class`. Tags decide if given."""
    ranks, rows = np.append(_grammar_ranks(pooled), np.inf), pooled.rows_of(words["id"].to_numpy())
    scale = min(_CLOSED_CLASS, len(ranks) / 12)
    grammar, purest = (1 / (1 + (ranks[rows.clip(max=len(ranks) - 1)] / n) ** 4) for n in (scale, scale / 3))
    classes = words["word_class"].fillna("")
    if (classes == "noun").mean() > 0.1:  # or else the tag set is one that is not understood
        grammar = np.where(classes == "", grammar, classes == "other")
    # One letter of an alphabet is an initial, a list mark or a function word.
    grammar[[len(text) == 1 and text != text.upper() for text in words["text"]]] = 1
    return (1 - _DISCOUNT * grammar) * (1 - _DISCOUNT * grammar * purest)

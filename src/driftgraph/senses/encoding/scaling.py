"""Making an encoder's vectors comparable: a few of its dimensions are huge, and all share one large direction."""

import re

import numpy as np
import pandas as pd

from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.senses.encoding.encoder import Encoder

_ENOUGH_WORDS, _BYSTANDERS = 20, 200
_NEXT_WORD = re.compile(r"[\u3040-\u9fff]{2}|\w{4,}")


def comparable(encoder: Encoder, vectors: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Vectors of length 1, once each dimension has mean 0 and variance 1 in `reference`."""
    if encoder.marks_words:  # it was trained for its plain cosines
        return unit_rows(vectors)
    return unit_rows((vectors - reference.mean(axis=0)) / reference.std(axis=0).clip(1e-6))


def _bystanders(usages: pd.DataFrame) -> pd.DataFrame:
    """Uses of other words, from the same sentences: of each, the middle one on its longer side."""
    rows = []
    for left, target, right in usages[["left", "target", "right"]].to_numpy()[:: len(usages) // _BYSTANDERS + 1]:
        text = f"{left} {target} {right}"
        side = (0, len(left)) if len(left) > len(right) else (len(text) - len(right), len(text))
        if words := list(_NEXT_WORD.finditer(text, *side)):
            word = words[len(words) // 2]
            rows.append((text[: word.start()], word[0], text[word.end() :]))
    return pd.DataFrame(rows, columns=["left", "target", "right"])


def directions(encoder: Encoder, usages: pd.DataFrame) -> np.ndarray:
    """For each use of a `word`, a vector of length 1. The cosine of two tells how alike their meanings are."""
    vectors = encoder.encode(usages)
    if encoder.marks_words or usages["word"].nunique() >= _ENOUGH_WORDS:
        return comparable(encoder, vectors, vectors)
    # Among their own uses alone, a few words would all seem to have many meanings.
    others = encoder.encode(_bystanders(usages))
    return comparable(encoder, vectors, others if len(others) >= _ENOUGH_WORDS else np.vstack([vectors, others]))

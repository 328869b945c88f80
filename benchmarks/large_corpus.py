"""Write a made-up corpus of any size with a realistic vocabulary, as JSON Lines over 20 decades.

Words follow Zipf's law over 400,000 types. Each sentence draws half its words from one of 500 topics.
"""

import argparse
from pathlib import Path

import numpy as np
import orjson

_TYPES, _TOPICS, _COMMON = 400_000, 500, 300
_SENTENCE, _DOCUMENT, _BATCH = 20, 150, 100  # words, sentences, documents


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--tokens", type=float, default=300e6)
    args = parser.parse_args()
    rng, syllables = np.random.default_rng(0), [c + v for c in "bcdfghjklmnprstvwxyz" for v in "aeiou"]
    words = [
        "".join(syllables[n // 100**at % 100] for at in range(-(-len(str(n)) // 2))) + "n" * (n > 99)
        for n in range(_TYPES)
    ]
    words = np.array(words, object)
    weights = np.cumsum(1 / (np.arange(_TYPES) + 2.7) / (1 + np.arange(_TYPES) / 8_000))
    batches = round(args.tokens / (_SENTENCE * _DOCUMENT * _BATCH))
    with args.out.open("wb") as file:
        for batch in range(batches):
            ranks = np.searchsorted(weights, rng.random((_BATCH, _DOCUMENT, _SENTENCE)) * weights[-1])
            topical = (ranks >= _COMMON + _TOPICS) & (rng.random(ranks.shape) < 0.5)
            ranks = np.where(
                topical, ranks - ranks % _TOPICS + rng.integers(_TOPICS, size=(_BATCH, _DOCUMENT, 1)), ranks
            )
            for at, document in enumerate(words[ranks].tolist()):
                year = 1810 + (batch * _BATCH + at) * 200 // (batches * _BATCH)
                file.write(orjson.dumps({"year": year, "text": ". ".join(map(" ".join, document)) + "."}) + b"\n")


if __name__ == "__main__":
    main()

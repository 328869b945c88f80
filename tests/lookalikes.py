"""A made-up corpus in which, from 1930, each of a few words gains a sense or one kind of lookalike."""

import itertools

import numpy as np
import pandas as pd
from corpora import GRAMMAR, TOPICS

KINDS = {"mouse": "sense", "repair": "phrase", "cash": "name", "host": "formula", "arid": "misreading"}
GIVEN = ("Anna", "Bruno", "Clara", "David", "Edith", "Felix")
# Each topic has its own small words, so that a word's nearest neighbors tell it from others.
_TOPIC_OF = {"mouse": 0, "repair": 1, "cash": 2, "host": 3, "arid": 4, "river": 5, "acid": 6}


def sentence(rng, topic, extra):
    words = [TOPICS[topic][at] for at in rng.integers(14, size=7)] + [GRAMMAR[at] for at in rng.integers(6, size=3)]
    words = [words[at] for at in rng.permutation(len(words))]
    words.insert(rng.integers(2, 8), extra)
    text = " ".join(filter(None, words))
    return text[0].upper() + text[1:] + "."


def _new_uses(rng):
    return [
        sentence(rng, 7, "mouse"),
        sentence(rng, 8, "budget repair"),
        sentence(rng, 9, f"{rng.choice(GIVEN)} Cash"),
        sentence(rng, 7, f"[host: {rng.integers(10, 99)}]"),
        sentence(rng, 6, "arid"),  # where "acid" belongs
    ]


def texts(seed=0):
    rng, rows = np.random.default_rng(seed), []
    for year, number in itertools.product((1910, 1920, 1930, 1940), range(30)):
        lines = [sentence(rng, topic, "") for topic in rng.integers(10, size=14)]
        lines += [sentence(rng, topic, word) for word, topic in _TOPIC_OF.items() for _ in range(2)]
        lines += [sentence(rng, 6, "acid") for _ in range(6)]
        if year >= 1930:
            lines += _new_uses(rng) + _new_uses(rng)
            lines += [sentence(rng, 3, "radar"), sentence(rng, 5, "police station"), sentence(rng, 2, "")]
        else:
            lines += [sentence(rng, 5, "police-station"), sentence(rng, 2, "q" * (number % 2))]
        rows.append({"year": year + number % 10, "text": " ".join(rng.permutation(lines))})
    return pd.DataFrame(rows)

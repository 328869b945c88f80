"""A small made-up corpus whose truth is known: "mouse" takes on a second topic from 1930, and nothing else changes."""

import itertools

import numpy as np
import pandas as pd

GRAMMAR = ["the", "of", "and", "to", "in", "with"]
_SYLLABLES = ["".join(pair) for pair in itertools.product("bdfgklmnprstvz", "aeiou")]
TOPICS = [[f"{_SYLLABLES[topic * 5]}{_SYLLABLES[word * 3 + 1]}n" for word in range(14)] for topic in range(10)]
YEARS = range(1900, 1960, 10)


def sentence(rng, topic, extra=None):
    words = [TOPICS[topic][at] for at in rng.integers(14, size=7)] + [GRAMMAR[at] for at in rng.integers(6, size=3)]
    words += [extra] if extra else []
    return " ".join(words[at] for at in rng.permutation(len(words))).capitalize() + "."


def texts(seed=0, years=YEARS, documents=30, sentences=40, changes=True):
    rng, rows = np.random.default_rng(seed), []
    for year, number in itertools.product(years, range(documents)):
        lines = [sentence(rng, topic) for topic in rng.integers(10, size=sentences)]
        for _ in range(3):
            lines.append(sentence(rng, int(changes and year >= 1930 and rng.random() < 0.6), "mouse"))
            lines.append(sentence(rng, 2, "river"))
        if changes and year >= 1940:
            lines.append(sentence(rng, 3, "radar"))
        genre = ("news", "letter")[number % 2]
        rows.append({"year": year + number % 10, "genre": genre, "title": f"{year}/{number}", "text": " ".join(lines)})
    return pd.DataFrame(rows)

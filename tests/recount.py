"""Plain, slow counts of the made-up texts, for comparison."""

import re


def sentences(texts):
    """Each sentence as (its row of the table, its words)."""
    return [
        (row, re.findall(r"\w+", sentence.lower()))
        for row in texts.itertuples()
        for sentence in row.text.split(".")
        if sentence.strip()
    ]


def spans(words, pattern):
    """Where a regular expression over whole words matches, as (first, past the last)."""
    line = " ".join(words)
    found = re.finditer(rf"\b(?:{pattern})\b", line)
    return [(line[: each.start()].count(" "), line[: each.end()].count(" ") + 1) for each in found]

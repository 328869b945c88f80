"""Plain, slow counts of the made-up texts, for comparison."""

import re
from itertools import pairwise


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


_LETTER, _ALPHANUMERIC = r"[^\W\d_\u3041-\u9fff]", r"[^\W_\u3041-\u9fff]"  # of scripts that have spaces
_ALIKE = str.maketrans("’‘ʼ´`“”„‐‑", "'''''\"\"\"--")


def plain(text):
    """In lower case, with plain quotes and hyphens, and one space for any white space."""
    return " ".join(text.lower().translate(_ALIKE).split())


def plain_search(texts, query, elides=False):
    """How often `plain` texts have the query as whole words. "co-operate" and "cooperate" are one word."""
    query = re.sub(rf"(?<={_LETTER})-(?={_LETTER})", "", plain(query))
    pattern = "".join(re.escape(a) + "-?" * (a + b).isalpha() for a, b in pairwise(query)) + re.escape(query[-1])
    joiners = "-_" if elides else "-_'"
    for edge, guard in ((_ALPHANUMERIC, f"(?<!{_ALPHANUMERIC})"), (_LETTER, f"(?<!{_ALPHANUMERIC}[{joiners}])")):
        pattern = guard + pattern if re.match(edge, query[0]) else pattern
    for edge, guard in ((_ALPHANUMERIC, f"(?!{_ALPHANUMERIC})"), (_LETTER, f"(?![-_]{_ALPHANUMERIC}|'{_LETTER})")):
        pattern += guard if re.match(edge, query[-1]) else ""
    return sum(len(re.findall(pattern, text)) for text in texts)


def stretches(texts, rng, count, between=r"\S+"):
    """Runs of 1 to 60 words, or of whatever else `between` finds, as they stand in random texts."""
    for at in rng.integers(len(texts), size=count):
        words = [each.span() for each in re.finditer(between, texts[at])]
        first = rng.integers(len(words))
        run = words[first : first + rng.choice([1, 1, 2, 2, 3, 4, 6, 12, 60])]
        yield texts[at][run[0][0] : run[-1][1]]

"""Plant changes and leave dates and fields alone: from some year on, two words trade part of their uses."""

import re
from collections import Counter

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS


def candidates(rows, least, most):
    """The lower-case content words with so many uses, rarest first."""
    counts = Counter(word for row in rows for word in re.findall(r"\b[a-z]{4,}\b", row["text"]))
    return [word for word, n in counts.most_common()[::-1] if least <= n <= most and word not in ENGLISH_STOP_WORDS]


def swap(rows, words, year, rng):
    """Each two neighbors in `words` trade 15-50% of their uses from `year` on. Gives each word's true date."""
    partner, share = {}, {}
    for one, other in zip(words[::2], words[1::2], strict=True):
        partner |= {one: other, other: one}
        share[one] = share[other] = rng.uniform(0.15, 0.5)
    pattern = re.compile(rf"\b({'|'.join(words)})\b")
    for row in rows:
        if int(row["year"]) >= year:
            row["text"] = pattern.sub(lambda m: partner[m[0]] if rng.random() < share[m[0]] else m[0], row["text"])
    return dict.fromkeys(words, year)

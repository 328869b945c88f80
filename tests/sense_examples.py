"""Uses whose senses are known."""

import corpora
import numpy as np
import pandas as pd


def usages(size=30):
    """Two words with a sense for each of two topics. The common sense of 1900 is the rare one of 1950."""
    rng, rows = np.random.default_rng(0), []
    for word, topics in (("mouse", (0, 1)), ("bank", (4, 5))):
        for year in [1900, 1950] * size:
            topic = topics[int((rng.random() < 0.7) == (year == 1950))]
            left, right = (corpora.sentence(rng, topic).lower()[:-1] for _ in range(2))
            rows.append((word, f"topic {topic}", year, left, word, right + "."))
    return pd.DataFrame(rows, columns=["word", "sense", "year", "left", "target", "right"])


def true_sense(sentence):
    return "device" if set(sentence.lower().strip(".").split()) & set(corpora.TOPICS[1]) else "animal"


def true_shares(study):
    uses = study.concordance("mouse", top=None)
    return ((uses["left"] + uses["right"]).map(true_sense) == "device").groupby(uses["period"]).mean().tolist()


def planted(rng, rates, size=150, apart=5.0, drift=0.0):
    """Vectors of uses in 6 periods, 3 to a document. The second sense has these `rates`. All contexts `drift`."""
    period = np.repeat(np.arange(len(rates)), size)
    second = rng.random(len(period)) < np.array(rates)[period]
    x = rng.normal(size=(len(period), 40))
    x[:, 0] += apart * second / np.sqrt(2)
    x[:, 1] += apart * ~second / np.sqrt(2)
    x[:, 2] += drift * (period - period.mean())
    return x, period, np.arange(len(period)) // 3, second

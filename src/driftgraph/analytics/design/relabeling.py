"""Strata that exist in one period only, and so could be compared with nothing.

Some are a new genre, and must stay apart. But often an archive only changed its labels. Then the stratum is as like
a lasting one as those are like each other, and each of its texts joins the lasting stratum that it resembles most.
"""

import numpy as np

from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.fields import profiles
from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.analytics.stats.grouped import tally
from driftgraph.parallel import slices

_ELSEWHERE = 0.1  # a short-lived stratum has at most this part of the usual share outside its main period
_SAMPLED, _STRETCH, _AT_ONCE = 400, 300, 10_000


def short_lived(stratum: np.ndarray, period: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each stratum, whether nearly all its text lies in one period."""
    text = tally(stratum, period, sizes, (stratum.max() + 1, period.max() + 1))
    usual = 1 - text.sum(axis=0)[text.argmax(axis=1)] / text.sum()
    return text.sum(axis=1) - text.max(axis=1) <= _ELSEWHERE * usual * text.sum(axis=1)


def relabeled(stratum: np.ndarray, texts: Documents, seed: int) -> np.ndarray:
    """Each document's stratum, after those of the merely renamed strata have been assigned to lasting ones."""
    rng, stratum = np.random.default_rng([seed, 5]), np.unique(stratum, return_inverse=True)[1]
    passing = short_lived(stratum, texts.period, texts.sizes)
    lasting = np.flatnonzero(~passing)
    if len(lasting) < 2 or not passing.any():
        return stratum
    samples = [rng.permutation(np.flatnonzero(stratum == each))[:_SAMPLED] for each in range(len(passing))]
    typical = unit_rows(np.array([profiles(texts, rows, _STRETCH, rng).mean(axis=0) for rows in samples]))
    alike = typical @ typical[lasting].T
    usual = np.median(alike[lasting][np.triu_indices(len(lasting), 1)])

    moving = np.flatnonzero((passing & (alike.max(axis=1) >= usual))[stratum])
    for part in slices(len(moving), _AT_ONCE):
        nearest = (profiles(texts, moving[part], _STRETCH, rng) @ typical[lasting].T).argmax(axis=1)
        stratum[moving[part]] = lasting[nearest]
    return stratum

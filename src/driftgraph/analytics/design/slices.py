"""Slices of time in which a change is searched for. They follow from the texts' dates alone, never from the periods.

A step that is tested a little off its true date loses almost no power in the middle of the texts, and much near their
ends. So slice k of K starts where the share sin²(πk / 2K) of all text has passed: for 16 slices, after 1%, 4%, 8%,
15%, 22%, 31%, 40%, 50% and so on. The date is then refined within the slices, in estimation/timing.py.
"""

from dataclasses import replace

import numpy as np

from driftgraph.analytics.design.calendar import bin_starts
from driftgraph.analytics.design.documents import Documents

SLICES = 16


def in_slices(documents: Documents, shift: float = 0) -> Documents:
    """With a slice in the place of each document's period. `shift` moves the boundaries by a share of a slice."""
    used = documents.period >= 0
    part = np.unique(bin_starts(documents.dates[used]), return_inverse=True)[1]
    if part.max() >= SLICES:
        sizes = np.bincount(part, documents.sizes[used])
        passed = sizes.cumsum()[:-1] / sizes.sum()
        wanted = np.sin(np.pi * (np.arange(1, SLICES) + shift) / (2 * SLICES)) ** 2
        lasts = np.unique(abs(passed - wanted[:, None]).argmin(axis=1))
        part = np.searchsorted(lasts, part)
    of_document = np.full(len(used), -1)
    of_document[used] = part
    return replace(documents, period=of_document)

"""How a study's documents are grouped, into copies, clusters and strata, and the units of evidence that follow."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from driftgraph.analytics.design.field_roles import labels_eras, strata_codes, strata_fields, unit_fields, usable
from driftgraph.analytics.design.fields import Documents, Field, codes_of
from driftgraph.analytics.design.relabeling import relabeled
from driftgraph.analytics.design.units import Units

DOCUMENT, BLOCK = "document", "block of text"
_MOST_EXAMINED = 200_000  # documents
# The clusters that a ranking needs. Among few, z levels off near their number, and frequency decides the order.
_LEAST_A_PERIOD, _LEAST_DOCUMENTS_A_SIDE, _LEAST_GROUPS_A_SIDE = 5, 8, 25
_BLOCKS_A_PERIOD, _SHORTEST_BLOCK, _LONGEST_BLOCK = 40, 50, 2000


@dataclass
class Grouping:
    """Arrays have a value for each document.

    Row `k` of `clusters` groups the documents by `levels[k]`. The most important level is first, and documents last.
    """

    text: np.ndarray  # the first document that it is a copy or near-copy of
    levels: list[str]
    clusters: np.ndarray
    stratum: np.ndarray
    within: list[str]  # the fields that make the strata
    resorted: int  # how many strata were only new labels, so that their texts were sorted into the others
    unit_given: bool
    within_given: bool
    era_fields: list[str]  # fields that cannot be told from the date


@dataclass
class Arranged:
    """`unit` names what decides significance, and `ranked_by` what the score counts, which differs if those are few."""

    units: Units
    unit: str
    ranked_by: str


def _clusters(values: pd.Series, text: np.ndarray) -> np.ndarray:
    """A document without a value stands alone. A copy goes with its original, whoever printed it."""
    codes = codes_of(values)
    return np.where(codes < 0, codes.max() + 1 + text, codes)[text]


def choose_grouping(
    texts: Documents,
    text: np.ndarray,
    columns: Mapping[str, pd.Series],
    unit: str | None,
    within: list[str] | None,
    seed: int,
) -> Grouping:
    """`unit` (a key of `columns`, or DOCUMENT) and `within` are the user's choices. None is chosen from the data."""
    rows = np.flatnonzero((text == np.arange(len(text))) & (texts.period >= 0))
    if len(rows) > _MOST_EXAMINED:
        rows = np.sort(np.random.default_rng([seed, 4]).choice(rows, _MOST_EXAMINED, replace=False))
    examined, free = texts.subset(rows), [name for name in columns if name != unit and name not in (within or ())]
    fields = usable([Field(name, columns[name].iloc[rows], examined) for name in free])

    if unit is None:
        levels = [field.name for field in unit_fields(fields, text[rows], seed)]
    else:
        levels = [unit] if unit in columns else []
    clusters = np.stack([*(_clusters(columns[name], text) for name in levels), text])

    resorted = 0
    if within is None:
        chosen = [field.name for field in strata_fields(fields, clusters[0, rows], examined, seed)]
        labeled = strata_codes([codes_of(columns[name]) for name in chosen], texts.sizes)
        stratum = relabeled(labeled, texts, seed)
        resorted = len(np.unique(labeled)) - len(np.unique(stratum))
    else:
        chosen, stratum = within, codes_of(columns[within[0]]) + 1 if within else np.zeros(len(text), np.int64)
    eras = [field.name for field in fields if labels_eras(field) and not field.counts_time]
    return Grouping(
        text, [*levels, DOCUMENT], clusters, stratum, chosen, resorted, unit is not None, within is not None, eras
    )


def _clusters_by_period(cluster: np.ndarray, period: np.ndarray) -> np.ndarray:
    periods = period.max() + 1
    return np.bincount(np.unique((cluster * periods + period)[period >= 0]) % periods)


def _is_enough(cluster: np.ndarray, period: np.ndarray, a_side: int) -> bool:
    """Whether there are enough clusters for a ranking that is not mostly noise."""
    counts = _clusters_by_period(cluster, period)
    before = counts.cumsum()[:-1]
    balanced = np.minimum(before, counts.sum() - before).max() >= a_side
    plenty = len(np.unique(cluster[period >= 0])) >= 2 * a_side
    return bool(balanced and plenty and np.median(counts) >= _LEAST_A_PERIOD)


def _blocks(texts: Documents) -> np.ndarray:
    """The first places of blocks of whole sentences, none of which crosses into another document."""
    usual = np.median(np.bincount(texts.period + 1, texts.sizes)[1:])
    length, firsts = int(np.clip(usual // _BLOCKS_A_PERIOD, _SHORTEST_BLOCK, _LONGEST_BLOCK)), []
    for first, size in zip(texts.firsts, texts.sizes, strict=True):
        starts = np.r_[0, np.flatnonzero(texts.tokens[first : first + size - 1] < 0) + 1]
        firsts.append(first + starts[np.diff(starts // length, prepend=-1) > 0])
    return np.concatenate(firsts)


def arrange(grouping: Grouping, texts: Documents, seed: int) -> Arranged:
    """The units for comparing the periods of `texts`: all of the study's, or any others. Period -1 is left out."""
    period, firsts, document = texts.period, texts.firsts, np.arange(len(texts.firsts))
    _, which, copies = np.unique(
        grouping.text * (period.max() + 2) + period + 1, return_inverse=True, return_counts=True
    )
    unit, deciding = grouping.levels[0], grouping.clusters[0]
    needed = [_LEAST_GROUPS_A_SIDE] * (len(grouping.levels) - 1) + [_LEAST_DOCUMENTS_A_SIDE]
    level = next((at for at, least in enumerate(needed) if _is_enough(grouping.clusters[at], period, least)), None)
    if level is None and grouping.unit_given and unit == DOCUMENT:
        level = 0

    if level is None:
        firsts = _blocks(texts)
        document = np.searchsorted(texts.firsts, firsts, side="right") - 1
        ranked_by, cluster = BLOCK, np.arange(len(firsts))
        # One document a period is no source, but a bundle of all that period's texts.
        if unit == DOCUMENT and _clusters_by_period(deciding, period).max() == 1:
            unit = BLOCK
    else:
        ranked_by, cluster = grouping.levels[level], grouping.clusters[level]
    units = Units.from_segments(
        firsts,
        len(texts.tokens),
        cluster,
        period[document],
        grouping.stratum[document],
        seed,
        copies=copies[which][document],
        author=None if unit == ranked_by else deciding[document],
    )
    return Arranged(units, unit, ranked_by)

"""Which fields group texts into units of evidence, and which sort them into strata.

Texts that share an author are alike. If each author wrote at one time, their differences would pass for change, so
an author must count as one source. Texts of one genre are alike too, but a genre lasts: it can be compared with itself.
A field's name plays no part, only its values and their texts. The thresholds are conventions.
"""

from functools import reduce

import numpy as np

from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.fields import Field, overlap, resemblance, shift
from driftgraph.analytics.stats.grouped import group_of

_LEAST_COVERAGE = 0.3  # of all text, that must have a value
_LEAST_SHARED_TEXT = 0.2  # of a document's length, that must share its value on average
_MOST_STRATA = 30  # values
_LEAST_UNITS = 4  # a test needs two on each side of a break
_LASTING, _BARELY_LASTING = 0.5, 0.05  # the overlap that makes strata of many values, and of a handful
_SURE = 3.0  # z of a resemblance
_SAME_OCCASION = 0.2  # the resemblance from which texts of one date are taken for parts of one text or event
_LEAST_EXCESS = 0.01
_LEAST_SHIFT = 0.1


def usable(fields: list[Field]) -> list[Field]:
    """The fields that put several documents together, and not all of them."""
    return [
        field
        for field in fields
        if field.codes.max(initial=-1) > 0
        and field.coverage >= _LEAST_COVERAGE
        and field.shared_text >= _LEAST_SHARED_TEXT * field.texts.sizes.mean()
    ]


def _lasts(field: Field) -> bool:
    """Whether the values are few and long-lived enough for each to be compared with itself."""
    needed = _BARELY_LASTING if field.is_handful else _LASTING
    return field.main_values <= _MOST_STRATA and field.overlap >= needed and not field.divides_time


def labels_eras(field: Field) -> bool:
    """Whether the field cuts time into so few stretches that no test could count them, as "before" and "after" do.

    More stretches count as units. They may be eras too, but nothing tells those from writers who followed each other.
    """
    return field.main_values < _LEAST_UNITS and field.divides_time


def unit_fields(fields: list[Field], text: np.ndarray, seed: int) -> list[Field]:
    """The fields whose texts are no independent evidence, most important first. `text` numbers distinct texts.

    That is by the dependence that they would leave: the text that shares a value, times how alike it is.
    """
    ranked = []
    for field in fields:
        if _lasts(field) or labels_eras(field):
            continue
        alike, confined = resemblance(field.codes, text, field.texts, seed), field.overlap < _LASTING
        if field.counts_time:
            dependent = alike.z >= _SURE and alike.excess >= _SAME_OCCASION
        else:
            # Even a resemblance too faint to measure adds up over a long run of texts from one time.
            dependent = confined or alike.z >= _SURE
        if dependent:
            weight = field.shared_text * max(alike.excess, _LEAST_EXCESS)
            ranked.append(((not field.counts_time, weight), field))
    return [field for _, field in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def strata_codes(columns: list[np.ndarray], sizes: np.ndarray) -> np.ndarray:
    """A stratum for each combination of the columns' codes. The smallest, with a fiftieth of all text, become one."""
    stratum = reduce(group_of, columns, np.zeros(len(sizes), np.int64))
    totals = np.bincount(stratum, sizes)
    order = np.argsort(totals, kind="stable")
    small = order[totals[order].cumsum() <= sizes.sum() / 50]
    return np.where(np.isin(stratum, small), 0, stratum + 1)


def strata_fields(fields: list[Field], cluster: np.ndarray, texts: Documents, seed: int) -> list[Field]:
    """The lasting fields whose values differ in their words, beyond what `cluster` explains, and whose mix shifts."""
    harmful = []
    for field in filter(_lasts, fields):
        moved = shift(field.codes, texts)
        if moved >= _LEAST_SHIFT:
            alike = resemblance(field.codes, cluster, texts, seed)
            if alike.z >= _SURE:
                harmful.append((alike.excess * moved, field))

    chosen: list[Field] = []
    count = 1
    for _, field in sorted(harmful, key=lambda pair: pair[0], reverse=True):
        stratum = strata_codes([each.codes for each in (*chosen, field)], texts.sizes)
        strata = len(np.unique(stratum))
        # A further field must add strata, and leave enough of them to compare across time.
        if not chosen or (count < strata <= _MOST_STRATA and overlap(stratum, texts) >= _LASTING / 2):
            chosen.append(field)
            count = strata
    return chosen

"""How a study's documents are grouped, into copies, clusters and strata."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.field_roles import labels_eras, strata_codes, strata_fields, unit_fields, usable
from driftgraph.analytics.design.fields import Field, codes_of
from driftgraph.analytics.design.relabeling import relabeled
from driftgraph.ingest.corpus import Corpus

DOCUMENT, BLOCK = "document", "block of text"  # the levels below all fields
_MOST_EXAMINED = 200_000  # documents
BUILT_IN_FIELDS = {"date": "date", "file": "source"}  # the parts of one text may share nothing else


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

    def with_levels(self, kept: Sequence[bool]) -> Self:
        """Only some of the levels above documents."""
        rows = np.flatnonzero([*kept, True])
        return replace(self, levels=[self.levels[row] for row in rows], clusters=self.clusters[rows])


def fields_of(corpus: Corpus) -> dict[str, pd.Series]:
    """All that may group a corpus's documents, by name."""
    built_in = {name: corpus.documents[column].astype("str") for name, column in BUILT_IN_FIELDS.items()}
    return built_in | {name: corpus.field(name) for name in corpus.fields}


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
    # A field may have the name of a lower level, and must not be taken for it.
    levels = [*(name.capitalize() if name in (DOCUMENT, BLOCK) else name for name in levels), DOCUMENT]
    return Grouping(text, levels, clusters, stratum, chosen, resorted, unit is not None, within is not None, eras)

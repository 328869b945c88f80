"""Rows of the ranking that the study has not stored: those of a subset of its texts, and those of queries."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from driftgraph.analytics.counts.queries import text_of
from driftgraph.questions.subset import Where, conditions, documents_where
from driftgraph.questions.word_rows import WordRows
from driftgraph.storage.snapshot import Snapshot


def _chosen(snapshot: Snapshot, ordinals: Sequence[int], where: Where) -> np.ndarray | None:
    if not ordinals and not conditions(where):
        return None
    return documents_where(snapshot, where) & (np.isin(snapshot.document_periods, ordinals) | (not ordinals))


def subset_rows(snapshot: Snapshot, ordinals: Sequence[int], where: Where) -> pd.DataFrame:
    """The study's words in the chosen texts: of all periods, or of those with the `ordinals`."""
    chosen = _chosen(snapshot, ordinals, where)
    snapshot.stage("usage")  # it says why a study of one period has no changes
    from driftgraph.questions.change.afresh import (
        measured_in,  # it loads Numba, which a stored ranking need not wait for
    )

    table = measured_in(snapshot, chosen).ranked.table
    return table[table["count"] > 0]


def query_rows(snapshot: Snapshot, asked: Sequence[str], ordinals: Sequence[int], where: Where) -> pd.DataFrame:
    """A row for each phrase, pattern or rare word among those `asked` for that occurs in the texts."""
    queries = WordRows.of(snapshot, asked).queries if snapshot.has_texts else []
    if not queries:
        return pd.DataFrame({"word": pd.array([], "str")})
    from driftgraph.questions.change.afresh import measure_queries

    chosen = _chosen(snapshot, ordinals, where)
    found = [each if chosen is None else each[each.of_documents(chosen)] for each in queries]
    return measure_queries(snapshot, found, chosen).ranked.table


def as_shown(snapshot: Snapshot, asked: str) -> str:
    """How a row spells what was asked for."""
    if snapshot.find(asked) is not None:
        return snapshot.text(asked)
    return text_of(snapshot.corpus, asked) if snapshot.has_texts else asked

"""A review of some words -> the columns of the ranking."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from driftgraph.analytics.change.categories import LOOKALIKES
from driftgraph.analytics.change.context_summary import ContextSummary
from driftgraph.analytics.change.kinds.review import Review

_SUMMARY_TYPES = {"old_use": "str", "new_use": "str", "first_use": "Int64"}
_ARRIVAL = ["new_since", "last_used"]


def ranking_table(
    review: Review, texts: Sequence[str], dates: pd.DataFrame, summaries: Mapping[int, ContextSummary]
) -> pd.DataFrame:
    """With no date or shape where there is no sign of change.

    A word that is stable without its lookalikes has no date of change. `moved_at` dates the lookalike, if that moved.
    """
    judgement, judged = review.judgement, ("score", "effect", "effect_low", "effect_high", "p", "q", "verdict")
    table = pd.DataFrame({"text": pd.array(texts, "str")} | {name: getattr(judgement, name) for name in judged})
    table = table.join(dates.drop(columns=_ARRIVAL)[review.is_dated]).join(dates[_ARRIVAL])
    table = table.astype(dict.fromkeys(("count_before", "count_after", "units_before", "units_after"), "Int64"))
    described = pd.DataFrame(map(vars, summaries.values()), list(summaries), list(_SUMMARY_TYPES), dtype=object)
    return table.assign(
        moved_at=dates["changed_at"].where(np.isin(review.kind, LOOKALIKES) & judgement.dated),
        kind=pd.array(review.kind, "str"),
        because=pd.array(review.because, "str"),
        degree=review.degree.value,
        degree_low=review.degree.low,
        degree_high=review.degree.high,
        shift=review.shift,
    ).join(described.astype(_SUMMARY_TYPES))

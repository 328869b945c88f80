"""A review of some words -> the columns of the ranking."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from driftgraph.analytics.change.categories import LOOKALIKES
from driftgraph.analytics.change.context_summary import ContextSummary
from driftgraph.analytics.change.kinds.review import Review

_SUMMARY_TYPES = {"old_use": "str", "new_use": "str", "first_use": "Int64"}


def ranking_table(
    review: Review, texts: Sequence[str], starts: np.ndarray, summaries: Mapping[int, ContextSummary]
) -> pd.DataFrame:
    """In the terms that a user reads: years for ordinals, and no date or shape without a sign of change.

    A word that is stable without its lookalikes has no date of change. `moved_at` dates the lookalike.
    """
    estimates, judgement, timing = review.estimates, review.judgement, review.estimates.timing
    judged = ("score", "effect", "effect_low", "effect_high", "p", "q", "verdict")
    table = pd.DataFrame({"text": pd.array(texts, "str")} | {name: getattr(judgement, name) for name in judged})
    dates = {
        "changed_at": starts[estimates.change.split],
        "earliest": starts[timing.earliest],
        "latest": starts[timing.latest],
        "shape": pd.Series(timing.shape, dtype="str").replace("", None),
        **{name: getattr(timing, name) for name in ("onset", "onset_low", "onset_high", "until")},
    }
    counts = {name: getattr(estimates, name) for name in ("count_before", "count_after", "units_before", "units_after")}
    table = table.join(pd.DataFrame(dates | counts)[review.is_dated]).astype(dict.fromkeys(counts, "Int64"))
    described = pd.DataFrame(map(vars, summaries.values()), list(summaries), list(_SUMMARY_TYPES), dtype=object)
    return table.assign(
        moved_at=np.where(np.isin(review.kind, LOOKALIKES), starts[estimates.change.split], np.nan),
        kind=pd.array(review.kind, "str"),
        because=pd.array(review.because, "str"),
        degree=review.degree.value,
        degree_low=review.degree.low,
        degree_high=review.degree.high,
        shift=review.shift,
    ).join(described.astype(_SUMMARY_TYPES))

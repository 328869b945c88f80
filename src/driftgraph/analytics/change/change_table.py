"""Estimates and their judgement -> the columns of the ranking."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.estimates import Estimates
from driftgraph.analytics.change.estimation.verdict import Judgement
from driftgraph.ingest.periods import Period


def change_table(
    estimates: Estimates, judgement: Judgement, texts: Sequence[str] | pd.Series, periods: Sequence[Period]
) -> pd.DataFrame:
    """In the terms that a user reads: years for ordinals, and no date or shape without a sign of change."""
    starts, timing = np.array([period.start for period in periods], float), estimates.timing
    judged = ("score", "effect", "effect_low", "effect_high", "p", "q", "verdict")
    table = pd.DataFrame({"text": pd.array(texts, "str")} | {name: getattr(judgement, name) for name in judged})
    dates = {
        "changed_at": starts[estimates.change.split],
        "earliest": starts[timing.earliest],
        "latest": starts[timing.latest],
        "shape": pd.Series(timing.shape, dtype="str").replace("", None),
        "onset": timing.onset,
        "onset_low": timing.onset_low,
        "onset_high": timing.onset_high,
        "until": timing.until,
    }
    counts = {
        "count_before": estimates.count_before,
        "count_after": estimates.count_after,
        "units_before": estimates.units_before,
        "units_after": estimates.units_after,
    }
    dated = judgement.dated & (judgement.verdict != "stable")
    return table.join(pd.DataFrame(dates | counts)[dated]).astype(dict.fromkeys(counts, "Int64"))

"""Estimates and their judgement -> the columns of the ranking."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from driftgraph.analytics.usage.first_use import first_uses
from driftgraph.analytics.usage.measure import Estimates, Prepared
from driftgraph.analytics.usage.verdict import Judgement
from driftgraph.ingest.periods import Period

_QUOTED = 300  # of the highest scores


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
    return table.join(pd.DataFrame(dates | counts)[judgement.dated]).astype(dict.fromkeys(counts, "Int64"))


def first_use_column(
    prepared: Prepared, uses: Sequence[np.ndarray], estimates: Estimates, judgement: Judgement
) -> pd.Series:
    """The place of the earliest sure use, for the words with the highest scores among those that moved."""
    moved = np.flatnonzero(judgement.moved)
    rows = moved[np.argsort(-judgement.score[moved], kind="stable")[:_QUOTED]]
    places = pd.Series(first_uses(prepared, [uses[row] for row in rows], estimates[rows]), rows, "Int64")
    return places[places >= 0].reindex(range(len(estimates)))

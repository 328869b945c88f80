"""A study's periods."""

import pandas as pd

from driftgraph.columns import as_table
from driftgraph.ingest.periods import PeriodRow, period_rows
from driftgraph.storage.snapshot import Snapshot


def periods(snapshot: Snapshot) -> pd.DataFrame:
    return as_table(PeriodRow, period_rows(snapshot.periods))

"""New and vanished words."""

from typing import Annotated

import pandas as pd

from driftgraph.columns import About, OfWord, as_table
from driftgraph.questions.arguments import row_limit
from driftgraph.storage.snapshot import Snapshot


class Turnover(OfWord):
    """New and vanished words, the most widespread of each kind first."""

    kind: Annotated[str, About("`new` or `vanished`.")]
    period: Annotated[str, About("The first period with a new word, or the first without a vanished one.")]
    count: Annotated[int, About("How often it occurs in all the texts.")]
    q: Annotated[float | None, About("Among words with this q or less, the share expected to be absent by chance.")]


def turnover(snapshot: Snapshot, top: int | None = 20) -> pd.DataFrame:
    table = pd.read_parquet(snapshot.stage("meaning") / "turnover.parquet")
    return as_table(Turnover, table.groupby("kind").head(row_limit(top)).sort_values("kind", kind="stable"))

"""A study's periods."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, cast

import pandas as pd
from typing_extensions import TypedDict

from driftgraph.columns import About, as_table
from driftgraph.ingest.periods import Period
from driftgraph.storage.snapshot import Snapshot


class PeriodRow(TypedDict):
    """The periods of a study."""

    name: Annotated[str, About("Its first and last year, or month.")]
    ordinal: Annotated[int, About("Its place among the periods, from 0.")]
    step: Annotated[int, About("The same, counting periods without texts too.")]
    start: Annotated[float, About("When it starts. Years before Christ are negative, and months are twelfths.")]
    end: Annotated[float, About("When the next would start.")]
    documents: Annotated[int, About("The texts in it.")]
    tokens: Annotated[int, About("The words in those texts.")]


def period_rows(periods: Sequence[Period]) -> list[PeriodRow]:
    return [cast(PeriodRow, asdict(period)) for period in periods]


def periods(snapshot: Snapshot) -> pd.DataFrame:
    return as_table(PeriodRow, period_rows(snapshot.periods))

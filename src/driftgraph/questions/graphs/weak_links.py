"""Core words by their weakest TISS link (Eger & Mehler, Table 2)."""

from typing import Annotated

import pandas as pd
from typing_extensions import TypedDict

from driftgraph.columns import About, OfWord, as_table
from driftgraph.questions.arguments import row_limit
from driftgraph.storage.snapshot import Snapshot

Ends = TypedDict(
    "Ends",
    {
        "from": Annotated[str, About("The earlier period of the link.")],
        "to": Annotated[str, About("Its later period.")],
    },
)


class _Ratio(OfWord):
    ratio: Annotated[float | None, About("Its strongest link over its weakest. None if that is zero or less.")]
    min_link: Annotated[float, About("The weight of its weakest link.")]
    max_link: Annotated[float, About("The weight of its strongest.")]


class WeakLink(_Ratio, Ends):
    """Core words by the ratio of their strongest TISS link to their weakest."""

    ratio_low: Annotated[float | None, About("The ratio's lower bound, which gives the order.")]


def weak_links(snapshot: Snapshot, top: int | None = 20, weight: str | None = None) -> pd.DataFrame:
    snapshot.require_periods()
    weight, limit = snapshot.weight(weight), row_limit(top)
    rows = snapshot.remembered(
        ("weak links", weight, limit), lambda: snapshot.graph.shipped("weakest_links", weight=weight, top=limit)
    )
    return as_table(WeakLink, rows)

"""A user's own query."""

from collections.abc import Mapping

import pandas as pd

from driftgraph.graphmodel.sandbox import run_user_query
from driftgraph.graphmodel.shipped import shipped_queries
from driftgraph.storage.snapshot import Snapshot


def cypher(
    snapshot: Snapshot, query: str, parameters: Mapping[str, object] | None, max_rows: int, seconds: float
) -> pd.DataFrame:
    bound = {"top": 20, "weight": snapshot.default_weight, **(parameters or {})}
    is_shipped = query in shipped_queries() or query in shipped_queries().values()
    if is_shipped and "word" in bound:  # in any letter case, as everywhere else
        bound["word"] = snapshot.text(str(bound["word"]))
    answer = run_user_query(snapshot.graph.address(), shipped_queries().get(query, query), bound, max_rows, seconds)
    table = pd.DataFrame(answer["rows"], columns=answer["columns"], dtype=object)
    if len(table):
        table = table.apply(lambda column: column if column.hasnans else column.infer_objects())
    table.attrs["more"] = answer["more"]
    return table

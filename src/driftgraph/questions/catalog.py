"""The results that are tables. A line here gives one its HTTP route, its export and its place in the codebook."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature

import pandas as pd

from driftgraph.analytics.graphs.decay import DecayPoint
from driftgraph.questions import queries, subset
from driftgraph.questions.change import changes, robustness, trajectories, turnover, use_map
from driftgraph.questions.counts import axis, collocates, frequency, keywords, trends
from driftgraph.questions.graphs import counterpart, decay, dynamics, edges, similarity, weak_links
from driftgraph.questions.groups import differences, gap
from driftgraph.questions.senses import inventory
from driftgraph.questions.study import info
from driftgraph.storage.snapshot import Snapshot


@dataclass(frozen=True)
class Table:
    """`answer` takes a Snapshot, then the question's own arguments. It gives every row if its `top` is None.

    A table without a `route` has none, or one of its own. One without a `file` is not exported; a `large` one is
    more than a spreadsheet holds, and a `dated` one is exported only from a study of several periods.
    """

    row: type
    answer: Callable[..., pd.DataFrame]
    route: str | None = None
    file: str | None = None
    large: bool = False
    dated: bool = True

    def all_rows(self, snapshot: Snapshot, **arguments: object) -> pd.DataFrame:
        everything = {"top": None} if "top" in signature(self.answer).parameters else {}
        return self.answer(snapshot, **arguments, **everything)


TABLES = (
    Table(info.PeriodRow, info.periods, file="periods", dated=False),
    Table(changes.Change, changes.changes, file="changes"),
    Table(differences.Difference, differences.groups, "groups"),
    Table(differences.Difference, differences.kept_differences, file="groups", dated=False),
    Table(gap.GapRow, gap.kept_gaps, file="gaps", dated=False),
    Table(trajectories.TrajectoryPoint, trajectories.trajectories, file="trajectories"),
    Table(robustness.Robustness, robustness.robustness, "robustness"),
    Table(weak_links.WeakLink, weak_links.weak_links, "weak-links", "weak_links"),
    Table(turnover.Turnover, turnover.turnover, "turnover", "new_and_vanished"),
    Table(DecayPoint, decay.decay_curve, file="decay"),
    Table(dynamics.Negative, dynamics.negative_relationships, file="negative_relationships"),
    Table(inventory.Share, inventory.shares, "senses", "senses"),
    Table(counterpart.Counterpart, counterpart.counterpart, "counterpart"),
    Table(similarity.Similarity, similarity.similarity, "similarity"),
    Table(subset.FieldValue, subset.fields, "fields"),
    Table(queries.Form, queries.matches, "matches"),
    Table(collocates.Collocate, collocates.collocates, "collocates"),
    Table(collocates.CollocateShift, collocates.collocate_shifts, "collocate-shifts"),
    Table(frequency.Frequency, frequency.frequency, "frequency"),
    Table(trends.Trend, trends.trends, "trends", "trends"),
    Table(keywords.Keyword, keywords.keywords, "keywords"),
    Table(axis.AxisPoint, axis.axis, "axis"),
    Table(use_map.MappedUse, use_map.use_map, "map"),
    Table(edges.TissEdge, edges.tiss_edges, file="tiss", large=True),
    Table(edges.NeighborEdge, edges.neighbor_edges, file="neighbors", large=True, dated=False),
)

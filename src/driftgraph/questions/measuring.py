"""How questions reach the one measurement: they give it a partition of the texts and some queries."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.partition import by_date, by_period
from driftgraph.progress import task
from driftgraph.storage.snapshot import Snapshot

if TYPE_CHECKING:
    from driftgraph.analytics.change.measure import Measurement
    from driftgraph.storage.measuring import StudyMeasurer


def measurer_of(snapshot: Snapshot) -> "StudyMeasurer":
    from driftgraph.storage.measuring import StudyMeasurer  # it loads Numba, which a stored answer need not wait for

    return snapshot.remembered("measurer", lambda: StudyMeasurer(snapshot))


def searches_dates(snapshot: Snapshot, chosen: np.ndarray) -> bool:
    """Whether a change in these documents may have any date. To pick out two whole periods is to compare those."""
    periods = np.unique(snapshot.document_periods[chosen])
    picks_two = len(periods) == 2 < len(snapshot.periods) and chosen[np.isin(snapshot.document_periods, periods)].all()
    return snapshot.manifest.outline.searches_dates and not picks_two


def vocabulary_in(snapshot: Snapshot, chosen: np.ndarray, between: bool = False) -> "Measurement":
    """All the study's words over time, in the `chosen` documents. `between` compares their periods as they are."""
    snapshot.require_periods()
    cut = by_date if searches_dates(snapshot, chosen) and not between else by_period

    def measure() -> "Measurement":
        documents = Documents.of(snapshot.corpus, np.where(chosen, snapshot.document_periods, -1))
        partition = cut(documents, snapshot.grouping, snapshot.periods, snapshot.settings.seed)
        measurer = measurer_of(snapshot)
        with task("Measuring change"):
            return measurer.measure(partition, measurer.vocabulary())

    return snapshot.remembered(("vocabulary in", np.packbits(chosen).tobytes(), cut), measure)


def queries_in(
    snapshot: Snapshot, found: Sequence[Matches], chosen: np.ndarray | None, between: bool = False
) -> "Measurement":
    """Queries over time, judged against the study's words in the `chosen` documents, or in all."""
    snapshot.require_periods()
    measurer = measurer_of(snapshot)
    known = measurer if chosen is None else vocabulary_in(snapshot, chosen, between)
    return measurer.measure(known.partition, list(map(measurer.query, found)), known.baseline)


def as_rows(snapshot: Snapshot, measured: "Measurement") -> pd.DataFrame:
    """With what the study knows of each word. A query is no core word, and is a name by its kind."""
    table = measured.table.rename(columns={"text": "word"})
    known = snapshot.words.set_index("text")[["core", "likely_name"]].reindex(table["word"]).reset_index(drop=True)
    is_name = known["likely_name"].fillna(table["kind"] == "name").astype(bool)
    return table.assign(count=measured.counts.sum(axis=1), core=known["core"].eq(True), likely_name=is_name)

"""The same measurement as for the whole study, by the same rules, on the texts of two periods."""

import numpy as np
import pandas as pd

from driftgraph.analytics.usage.measure import measure
from driftgraph.analytics.usage.verdict import Reference, judge
from driftgraph.build.change_table import change_table
from driftgraph.parallel import single_threaded_blas
from driftgraph.results.measuring import lexical_of, prepared_for, units_for
from driftgraph.storage.snapshot import Snapshot


def measure_between(snapshot: Snapshot, earlier: int, later: int) -> pd.DataFrame:
    side = np.select([snapshot.document_periods == earlier, snapshot.document_periods == later], [0, 1], -1)
    units, chosen = units_for(snapshot, side).units, (snapshot.state_of[:, [earlier, later]] >= 0).any(axis=1)
    words, lexical = snapshot.words[chosen].reset_index(drop=True), lexical_of(snapshot)[chosen]
    uses = [places[units.cell_at(places) >= 0] for places in map(snapshot.corpus.places_of, words["id"])]
    with single_threaded_blas():
        estimates = measure(prepared_for(snapshot, units), uses)
    judgement = judge(estimates, lexical, Reference.of(estimates, lexical))
    table = change_table(estimates, judgement, words["text"], [snapshot.periods[earlier], snapshot.periods[later]])
    table = table.join(words[["core", "likely_name"]]).assign(count=estimates.counts.sum(axis=1))
    return table.rename(columns={"text": "word"})

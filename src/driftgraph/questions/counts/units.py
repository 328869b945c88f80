"""A study's own units of evidence, without loading what measuring needs."""

import numpy as np

from driftgraph.storage.chosen import Chosen
from driftgraph.storage.snapshot import Snapshot


def stored_units(snapshot: Snapshot) -> Chosen:
    def compute() -> Chosen:
        if "evidence" in snapshot.stages:
            return Chosen.load(snapshot.stage("evidence"))
        from driftgraph.questions.change.measuring import units_for  # it loads Numba, which only an older study needs

        return units_for(snapshot, np.array(snapshot.document_periods))

    return snapshot.remembered("units", compute)

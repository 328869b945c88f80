from dataclasses import replace

import numpy as np
import simulation

from driftgraph.analytics.change.estimation.estimates import PreparedPartition
from driftgraph.storage.records import load_record, save_record


def test_nested_optional_and_given_fields_come_back(tmp_path):
    saved = replace(simulation.world(documents=4).prepared(author=np.arange(24) // 3), unit="Sprecher·in")
    save_record(saved, tmp_path / "r.npz", without=("tokens",))
    found = load_record(PreparedPartition, tmp_path / "r.npz", tokens="given")
    assert (found.unit, found.groups, found.least_uses, found.tokens) == ("Sprecher·in", None, 20, "given")
    np.testing.assert_array_equal(found.units.authors.cluster, saved.units.authors.cluster)
    assert found.units.end == saved.units.end and found.units.authors.authors is None

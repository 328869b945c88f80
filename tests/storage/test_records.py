import numpy as np
import simulation

from driftgraph.storage.chosen import Chosen
from driftgraph.storage.records import load_record, save_record


def test_nested_optional_and_given_fields_come_back(tmp_path):
    units = simulation.world(documents=4).units(author=np.arange(24) // 3)
    save_record(Chosen(units, "Sprecher·in", None, ["why"], []), tmp_path / "r.npz", without=("warnings",))
    found = load_record(Chosen, tmp_path / "r.npz", warnings=["given"])
    assert (found.unit, found.within, found.reasons, found.warnings) == ("Sprecher·in", None, ["why"], ["given"])
    np.testing.assert_array_equal(found.units.authors.cluster, units.authors.cluster)
    assert found.units.end == units.end and found.units.authors.authors is None

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftgraph.analytics.change.estimation.sampling import draw, even_rates, side_rates
from driftgraph.analytics.design.units import Units


@given(st.lists(st.integers(0, 5000), min_size=2, max_size=12), st.integers(1, 6000))
def test_even_rates_take_thin_periods_whole_and_share_the_rest(counts, wanted):
    counts = np.array(counts)
    taken = counts * even_rates(counts[None], np.array([wanted]))[0]
    assert taken.sum() == pytest.approx(min(wanted, counts.sum()))
    assert taken == pytest.approx(np.minimum(counts, taken.max()))


def test_a_sample_stands_for_all_the_uses_of_each_side():
    firsts, period = np.array([0, 100, 50_000, 90_000]), np.array([0, 1, -1, 2])
    units = Units.from_segments(firsts, 200_000, np.arange(4), period, 0 * period, 0)
    uses = [np.arange(0, 200_000, 3), np.empty(0, int)]
    counts = np.array([units.count(places) for places in uses])
    drawn = draw(uses, counts, side_rates(counts, np.array([2, 2]), 400), units, 0)
    later = drawn.period >= 2
    assert not len(drawn.places[1]) and (units.cell_at(drawn.places[0]) >= 0).all()
    assert np.bincount(later) == pytest.approx([400, 400], rel=0.2)
    assert np.bincount(later, drawn.stands_for) == pytest.approx([counts[0, :2].sum(), counts[0, 2]], rel=0.2)

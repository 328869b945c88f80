import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from driftgraph.analytics.design.thinning import equal_quota, evenly_by_part, every_nth, spread_out


def test_a_thin_part_gives_all_its_uses_and_the_others_share_the_rest():
    part = np.repeat([0, 1, 2], [500, 4, 90])
    chosen = evenly_by_part(part, equal_quota(np.bincount(part), 100))
    assert (np.bincount(part[chosen]).tolist(), len(set(chosen))) == ([48, 4, 48], 100)
    assert evenly_by_part(part, equal_quota(np.bincount(part), 1000)).tolist() == list(range(594))


@given(st.lists(st.integers(-1, 4), max_size=40), st.integers(0, 12))
def test_each_part_is_thinned_as_it_would_be_alone(part, quota):
    part = np.array(part, int)
    expected = [row for each in range(5) for row in spread_out(np.flatnonzero(part == each), quota)]
    assert evenly_by_part(part, quota).tolist() == sorted(expected)


@given(st.integers(0, 300), st.integers(1, 40))
def test_thinning_keeps_at_most_so_many_and_repeats_none(size, most):
    rows = np.arange(size)
    assert len(set(spread_out(rows, most))) == min(size, most) >= len(every_nth(rows, most)) >= min(size, most) // 2

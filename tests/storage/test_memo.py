"""Results are kept by their bytes, and worked out once."""

import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import driftgraph
from driftgraph.storage import memo
from driftgraph.storage.memo import Memo, footprint

MB = 1 << 20


@dataclass
class Holder:
    held: object


@pytest.fixture(autouse=True)
def little_room(monkeypatch):
    monkeypatch.setattr(memo, "MOST_BYTES", 10 * MB)


def test_the_footprint_counts_each_buffer_once_and_no_mapped_file(tmp_path):
    array = np.zeros(MB, np.uint8)
    np.save(tmp_path / "mapped.npy", array)
    mapped = np.asarray(np.load(tmp_path / "mapped.npy", mmap_mode="r"))
    table = pd.DataFrame({"text": ["x" * 1024] * 1024})
    whole = Holder({"views": [array[:1], array[1:]], "file": mapped, "table": table, "svg": bytes(MB)})
    assert footprint(whole) == pytest.approx(3 * MB, rel=0.02)
    assert footprint([whole], uncounted=(Holder,)) < 1000


@pytest.mark.parametrize(("size", "kept"), [(MB // 100, 50), (MB, 9), (5 * MB, 4)])
def test_the_latest_results_are_kept_as_far_as_they_fit_and_a_studys_own_parts_always(size, kept):
    results = Memo()
    own = weakref.ref(results.get("own part", lambda: np.zeros(20 * MB, np.uint8)))
    made = [weakref.ref(results.get(("asked", at), lambda: np.zeros(size, np.uint8))) for at in range(50)]
    assert [each() is not None for each in made] == [False] * (50 - kept) + [True] * kept
    assert own() is not None


def test_a_result_that_grows_once_it_is_handed_out_is_weighed_again():
    results, made = Memo(), []
    for at in range(50):
        holder = results.get(("asked", at), lambda: Holder(None))
        holder.held = np.zeros(MB, np.uint8)
        made.append(weakref.ref(holder))
    assert sum(each() is not None for each in made) == 10


def test_threads_share_one_result_and_a_failure_leaves_nothing():
    results = Memo()
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: results.get(("asked",), object), range(200)))) == 1
    with pytest.raises(ZeroDivisionError):
        results.get(("failing",), lambda: 1 / 0)
    assert not results._held and results.get(("failing",), lambda: 1) == 1


def test_a_studys_subsets_do_not_pile_up(small, monkeypatch):
    monkeypatch.setattr(memo, "MOST_BYTES", 100_000)
    with driftgraph.Study(small) as study:
        for year in range(1930, 1937):
            study.changes(where=[f"year={each}" for each in (*range(1910, 1930), year)])
        assert 0 < sum(key[0] == "vocabulary in" for key in study.snapshot._memo._recent) <= 4

"""An argument means the same in every call."""

import pytest
from studies import build, small_texts

import driftgraph
from driftgraph.errors import InputError

WITH_TOP = {
    "changes": lambda study, top: study.changes(top),
    "turnover": lambda study, top: study.turnover(top),
    "weak_links": lambda study, top: study.weak_links(top),
    "dynamics": lambda study, top: study.dynamics(top=top)["negative"],
    "refitted": lambda study, top: study.dynamics(3, top=top)["negative"],
    "concordance": lambda study, top: study.concordance("mouse", top=top),
    "counterpart": lambda study, top: study.counterpart("radar", 1950, 1900, top),
    "to_label": lambda study, top: study.senses.to_label("mouse", top),
}


@pytest.mark.parametrize("call", WITH_TOP.values(), ids=WITH_TOP)
def test_top_0_is_none_and_none_is_all(reference, call):
    none, one, every = (call(reference, top) for top in (0, 1, None))
    assert (len(none), len(one)) == (0, 1) and every[:1].equals(one) and list(none) == list(one)
    with pytest.raises(InputError, match="None for all"):
        call(reference, -1)


def test_one_word_is_a_list_of_one(reference):
    assert reference.changes(words="mouse")["word"].tolist() == ["mouse"]


def test_a_span_covers_all_its_periods_or_asks_for_one(reference):
    assert reference.concordance("mouse", "1920-1949", top=None)["period"].value_counts().to_dict() == {
        "1920-1929": 90,
        "1930-1939": 90,
        "1940-1949": 90,
    }
    with pytest.raises(InputError, match="spans 3 periods"):
        reference.counterpart("mouse", "1920-1949", 1950)


def test_an_export_leaves_out_a_model_that_needs_more_periods(tmp_path):
    with driftgraph.Study(build(tmp_path / "s", small_texts(years=(1920, 1930, 1940)))) as study:
        names = {file.stem for file in study.analyze(order=2).export(tmp_path / "out")}
    assert {"changes", "decay"} <= names and "negative_relationships" not in names

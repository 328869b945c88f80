"""Texts with groups and no dates make a study of one period."""

import pytest
from studies import build, small_texts

import driftgraph
from driftgraph.errors import InputError, LackingError


def undated():
    return small_texts()[["genre", "text"]]


@pytest.mark.parametrize(
    ("texts", "settings", "name"),
    [(undated(), {}, "undated"), (undated().assign(year=1999), {}, "all"), (small_texts(), {"period": "none"}, "all")],
)
def test_one_period_has_neighbors_and_sentences_and_no_changes(tmp_path, texts, settings, name):
    with driftgraph.run(tmp_path / "s", texts, dimensions=8, **settings) as study:
        assert [(each["name"], each["documents"]) for each in study.analyze().info()["periods"]] == [(name, 64)]
        assert len(study.concordance("mouse", top=None)) == 192
        assert len(study.word("mouse")["neighbors"][0]["words"]) == 20
        with pytest.raises(LackingError, match="driftgraph groups"):
            study.changes()


@pytest.mark.parametrize("texts", [undated()[["text"]], undated().assign(anno_x=small_texts()["year"])])
def test_without_groups_or_with_what_may_be_dates_the_user_is_asked(tmp_path, texts):
    with pytest.raises(InputError, match="--date-column"):
        build(tmp_path / "s", texts)


def test_undated_texts_are_never_given_a_period_among_dated_ones(tmp_path):
    with pytest.raises(InputError, match="Some texts have dates"):
        build(build(tmp_path / "s", small_texts(1)), undated(), add=True)

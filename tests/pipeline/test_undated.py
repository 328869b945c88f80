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


@pytest.fixture(scope="module")
def grouped(tmp_path_factory):
    texts = undated().assign(gender=["F", "F", "M", "M"] * 16, writer=[f"w{at % 12}" for at in range(64)])
    with driftgraph.run(tmp_path_factory.mktemp("undated") / "s", texts, dimensions=8) as study:
        yield study


@pytest.mark.parametrize("where", [None, "gender=F"])
def test_whatever_counts_or_compares_groups_answers_also_for_a_subset(grouped, where):
    uses = 96 if where else 192
    keywords = grouped.keywords("genre", "news", "letter", words="mouse", where=where)
    assert keywords.loc[0, ["count", "other_count"]].sum() == uses
    assert grouped.groups("genre", words="mouse", where=where).loc[0, ["count", "other_count"]].sum() == uses
    for by in ("all", "genre", "period"):
        assert grouped.frequency("mouse", by, where)["count"].sum() == uses
        assert grouped.axis("mouse", "river", by=by, where=where)["count"].sum() == uses


@pytest.mark.parametrize(
    "command",
    [
        *(["changes"], ["changes", "--where", "gender=F"], ["word", "mouse", "--where", "gender=F"], ["word", "mous*"]),
        *(["turnover"], ["weak-links"], ["decay"], ["dynamics"], ["dynamics", "--neighbors", "3"], ["forecast"]),
        *(["robustness"], ["trends"], ["trends", "--where", "gender=F"], ["overrule", "name", "mouse"]),
    ],
    ids=" ".join,
)
def test_whatever_needs_dates_says_how_to_compare_groups(grouped, cli, command):
    assert "groups" in cli(command[0], grouped.folder.path, *command[1:], fails=True)


def test_info_asks_for_no_analysis_and_names_no_missing_unit(grouped, cli):
    said = cli("info", grouped.folder.path)
    assert "driftgraph analyze" not in said and "None" not in said and "chosen for each comparison" in said

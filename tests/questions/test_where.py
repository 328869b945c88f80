"""`--where`, for a study and for a question."""

import pytest
from studies import build, documents, small_texts

import driftgraph
from driftgraph.errors import InputError
from driftgraph.ingest.selection import is_in_range


@pytest.mark.parametrize(
    ("wanted", "inside", "outside"),
    [
        (
            "1995-2000",
            ["1995", "2000", "1997-03-02", "2000-12", "1996-1999", "1995-2000"],
            ["1994", "2001-01", "", "x"],
        ),
        ("1995 – 2000", ["1997"], ["1990-1999", "a1997b2"]),
        ("18..25", ["18", "24.5"], ["25.5", "-20"]),
        ("1995..", ["1995", "2020-01-01"], ["1994"]),
        ("..-44", ["-44", "200 BC"], ["-43", "44"]),
        ("-200--100", ["-150"], ["150"]),
        ("1995-03", [], ["1995", "1995-04", "1000"]),
        ("-44", [], ["-45", "10"]),
    ],
)
def test_a_range_holds_numbers_and_the_dates_that_lie_wholly_within_it(wanted, inside, outside):
    assert [value for value in inside + outside if is_in_range(value, wanted)] == inside


@pytest.mark.parametrize("where", ["year=1915-1934", "date=1915..1934", {"year": ["1915-1920", "1921-1934"]}])
def test_a_study_and_a_question_choose_the_same_texts(small, where):
    expected = small_texts()["year"].between(1915, 1934).sum()
    with driftgraph.Study(small) as study:
        assert len(study.concordance("mouse", where=where, top=None)) == 3 * expected
    assert documents(build(small, add=True, where=where, min_count=5)) == expected


def test_a_range_of_years_chooses_periods_and_an_empty_one_is_named(reference):
    assert len(reference.concordance("mouse", where="period=1910-1929", top=None)) == 180
    with pytest.raises(InputError, match="No text has year=1800-1850"):
        reference.concordance("mouse", where="year=1800-1850")


@pytest.mark.parametrize("nothing", ["none", ""])
def test_a_studys_where_can_be_taken_back(small, cli, nothing):
    assert documents(build(small, add=True, where="genre=news", min_count=5)) == 32
    cli("run", small, "--add", "--where", nothing)
    assert documents(small) == 64 and driftgraph.Study(small).info()["settings"]["where"] == []


@pytest.mark.parametrize(("where", "expected"), [("volume=1-2", 16), ("volume=1..2", 48), ("volume=2-3", 32)])
def test_a_value_that_looks_like_a_range_is_that_value(tmp_path, where, expected):
    texts = small_texts().assign(volume=["1", "2", "3", "1-2"] * 16)
    assert driftgraph.dry_run(texts, where=where)["documents"] == expected
    texts.to_csv(tmp_path / "texts.csv")
    assert documents(build(tmp_path / "some", tmp_path / "texts.csv", where=where, min_count=3)) == expected
    with driftgraph.Study(build(tmp_path / "all", texts)) as study:
        assert len(study.concordance("mouse", where=where, top=None)) == 3 * expected


def test_undated_texts_have_no_year(tmp_path):
    with driftgraph.Study(build(tmp_path / "study", small_texts()[["genre", "text"]])) as study:
        assert study.frequency("mouse")["period"].tolist() == ["undated"]
        with pytest.raises(InputError, match="no field 'year'"):
            study.frequency("mouse", where="year=..2000")

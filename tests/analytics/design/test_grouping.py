import numpy as np
import pandas as pd
import pytest
import simulation

from driftgraph.analytics.design.documents import Documents
from driftgraph.analytics.design.grouping import choose_grouping
from driftgraph.analytics.design.partition import by_period
from driftgraph.ingest.periods import Period

EVERY = np.arange(360)
RNG = np.random.default_rng(0)
SHIFTING = (RNG.random(360) < 0.1 + 0.8 * EVERY / 360).astype(int)
DECADES = [Period("", at, at, 1900 + 10 * at, 1910 + 10 * at, 0, 0) for at in range(6)]
NAMES = np.array([f"{one}{other}" for one in "bcdfghklmnprstvwxz" for other in "aeiouybcdfghklmnprst"])


def texts_where(alike=None, world=None):
    """Documents with one value of `alike` share some favorite words."""
    world, rng = world or simulation.world(sentences=30), np.random.default_rng(1)
    if alike is not None:
        favorites = rng.integers(320, 3000, size=(alike.max() + 1, 25))[alike[world.document]]
        world.sentences[:, 0:2] = np.take_along_axis(favorites, rng.integers(25, size=(len(favorites), 2)), axis=1)
    share = np.bincount(world.tokens[world.tokens >= 0]) / len(world.tokens)
    sizes = np.diff(world.firsts, append=len(world.tokens))
    return Documents(world.tokens, share, world.firsts, sizes, world.years + 0.5, world.period)


def chosen(texts, columns, unit=None, within=None, text=None):
    columns = {name: pd.Series(values, dtype="str") for name, values in columns.items()}
    grouping = choose_grouping(texts, np.arange(len(texts.sizes)) if text is None else text, columns, unit, within, 0)
    return grouping, by_period(texts, grouping, DECADES, 0)


def distractors():
    """Fields that tie nothing together, or only repeat the date."""
    rng, years = np.random.default_rng(2), 1900 + EVERY // 6
    return {
        "id": EVERY,
        "session": [f"no. {year - 1899}" for year in years],
        "decade": [f"{year // 10}0s" for year in years],
        "era": np.where(years < 1930, "before", "after"),
        "color": rng.choice(["red", "blue"], 360),
        "likes": rng.integers(40, size=360),
        "language": ["en"] * 360,
        "note": [None] * 358 + ["x", "x"],
    }


def test_fields_that_tie_nothing_together_are_passed_over():
    grouping, partition = chosen(texts_where(), distractors())
    assert (partition.unit, partition.ranked_by, grouping.within) == ("document", "document", [])
    assert grouping.era_fields == ["era"]


@pytest.mark.parametrize(
    ("source", "many"),
    [(EVERY // 4, True), (EVERY % 60, True), (EVERY // 30, False), (EVERY // 60 * 2 + EVERY % 2, False)],
    ids=["many", "throughout", "few, one after another", "few, side by side"],
)
def test_the_source_is_found_whatever_its_name_and_decides_however_few(source, many):
    _, partition = chosen(texts_where(source), distractors() | {"x": NAMES[source]})
    assert (partition.unit, partition.ranked_by == "x") == ("x", many)
    assert partition.units.deciding.cluster.max() == source.max()


def test_the_coarser_of_two_sources_decides_and_the_finer_ranks():
    columns = {"speech": NAMES[EVERY // 3], "who": NAMES[EVERY // 30]}
    _, partition = chosen(texts_where(EVERY // 30), columns)
    assert (partition.unit, partition.ranked_by) == ("who", "speech")
    assert chosen(texts_where(EVERY // 30), columns, unit="document")[1].units.authors is None


def test_parts_of_one_text_that_share_only_a_date_are_one_unit():
    assert chosen(texts_where(EVERY // 6), {"date": 1900 + EVERY // 6})[1].unit == "date"


@pytest.mark.parametrize(
    ("genre", "differs", "expected"), [(SHIFTING, True, ["g"]), (SHIFTING, False, []), (EVERY % 2, True, [])]
)
def test_strata_are_made_of_what_differs_in_its_words_and_shifts(genre, differs, expected):
    texts, columns = texts_where(genre if differs else None), distractors() | {"g": NAMES[genre]}
    grouping, partition = chosen(texts, columns)
    assert (grouping.within, partition.units.strata, partition.unit) == (expected, 1 + len(expected), "document")
    assert chosen(texts, columns, within=[])[1].units.strata == 1


@pytest.mark.parametrize("new_genre", [False, True])
def test_a_new_label_for_old_genres_is_undone_and_a_new_genre_stays_apart(new_genre):
    genre = np.where(EVERY % 3 == 0, 2, SHIFTING)
    label = np.where((EVERY >= 300) & (EVERY % 2 == 0), 3, genre)
    grouping, _ = chosen(texts_where(label if new_genre else genre), {"g": NAMES[label]})
    assert grouping.resorted == (not new_genre)
    np.testing.assert_array_equal(grouping.stratum, label if new_genre else genre)


def test_a_copy_goes_with_its_originals_author_and_shares_its_weight():
    text = np.where(np.isin(EVERY, (9, 20)), 0, EVERY)
    units = chosen(texts_where(), {"author": NAMES[EVERY // 4]}, text=text)[1].units
    assert len(set(units.cell_of_segment[[0, 9, 20]])) == 1 and units.copies[[0, 1, 9]].tolist() == [3, 1, 3]


@pytest.mark.parametrize(("documents", "unit"), [(1, "block of text"), (2, "document")])
def test_few_documents_are_ranked_in_blocks_but_decide_unless_each_is_a_whole_period(documents, unit):
    _, partition = chosen(texts_where(world=simulation.world(documents=documents, sentences=300)), {})
    assert (partition.unit, partition.ranked_by) == (unit, "block of text")


@pytest.mark.parametrize("name", ["author", "Speaker_ID", "president", "Autor", "date", "x"])
@pytest.mark.parametrize(
    ("values", "unit"),
    [
        (NAMES[EVERY // 90], True),
        ([f"writer {at // 90}" for at in EVERY], True),
        (NAMES[EVERY // 180], False),
        ([f"{1900 + at // 90 * 15}-{1914 + at // 90 * 15}" for at in EVERY], False),
        (NAMES[EVERY % 20], False),
    ],
    ids=["four in turn", "four numbered", "two eras", "four spans of years", "twenty alike throughout"],
)
def test_the_name_of_a_field_plays_no_part(name, values, unit):
    assert chosen(texts_where(), {name: values})[1].unit == (name if unit else "document")


def test_writers_who_last_go_before_the_speeches_that_their_paragraphs_are_from():
    writer = EVERY // 3 % 40
    columns = {"speech": NAMES[EVERY // 3], "x": NAMES[writer]}
    assert chosen(texts_where(writer), columns)[0].levels == ["x", "speech", "document"]

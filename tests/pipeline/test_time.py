"""Findings follow the texts' dates, whatever the periods."""

import corpora
import numpy as np
import pandas as pd
import pytest
import studies

import driftgraph
from driftgraph.present.phrases import verdict_sentence, verdict_text
from driftgraph.progress import show_progress
from driftgraph.questions.counts.concordance import narrowed

DATES = ["changed_at", "earliest", "latest", "onset", "onset_low", "onset_high", "until", "moved_at"]


@pytest.fixture(scope="module")
def dated():
    """The word "crane" changes in 1934, "Zorbek Point" comes in 1952, "stray" is rare, and "lantern" goes."""
    rng, table = np.random.default_rng(1), corpora.texts(1, changes=False, sentences=12)

    def more(year):
        lines = [corpora.sentence(rng, int(year >= 1934 and rng.random() < 0.9), "crane") for _ in range(4)]
        lines += [corpora.sentence(rng, 4, "stray")] * (rng.random() < 0.3)
        lines += [f"The {corpora.TOPICS[5][rng.integers(14)]} of Zorbek Point."] * (year >= 1952)
        lines += [corpora.sentence(rng, 7, "jubilee")] * (4 * (year == 1959) + (year == 1920))
        return " ".join(lines + [corpora.sentence(rng, 6, "lantern")] * (year < 1912))

    return table.assign(text=table["text"] + " " + table["year"].map(more))


def opened(folder, texts, **periods):
    return driftgraph.run(folder, texts, dimensions=8, pooled_start=False, epochs=1, **periods)


@pytest.fixture(scope="module")
def by_decade(dated, tmp_path_factory):
    with opened(tmp_path_factory.mktemp("time") / "study", dated, period="decade") as study:
        yield study


@pytest.mark.parametrize("periods", [{}, {"period": "7"}, {"breaks": ["1905", "1950"]}])
def test_other_periods_give_the_same_findings(dated, by_decade, tmp_path, periods):
    with opened(tmp_path / "study", dated, **periods) as study:
        tables = [each.changes(None).set_index("word") for each in (study, by_decade)]
        counts = [point["count"] for point in study.word("crane")["trajectory"]]
        assert counts == study.frequency("crane", by="period")["count"].tolist()
    shared = tables[0].index.intersection(tables[1].index)
    one, other = (table.loc[shared, ["score", "q", "verdict", "kind", "earliest", "latest"]] for table in tables)
    assert "stray" in shared
    # A date may move to a period's start, and with it the sides by which a word that hardly moved gets its kind.
    assert one["kind"][one["score"] > 0.02].equals(other["kind"][one["score"] > 0.02])
    pd.testing.assert_frame_equal(one.drop(columns="kind"), other.drop(columns="kind"), rtol=0.05, atol=0.02)
    assert tables[0].loc["crane", ["verdict", "changed_at"]].tolist() == ["changed", 1934]


def test_the_sides_of_a_change_lie_on_each_side_of_its_date(dated, by_decade):
    told, before = by_decade.word("crane", examples=20), int((dated["year"] < 1934).sum())
    assert (told["split_date"], told["split"]) == (1934, "1930-1939")
    assert (told["count_before"], told["count_after"]) == (4 * before, 4 * (len(dated) - before))
    assert (told["units_before"], told["units_after"]) == (before, len(dated) - before)
    years = {side: [int(each["date"]) for each in shown] for side, shown in told["examples"].items()}
    assert max(years["before"]) < 1934 <= min(years["after"])
    linked = [len(narrowed(by_decade.snapshot, "crane", **{side: "1934"})) for side in ("before", "starting")]
    assert linked == [told["count_before"], told["count_after"]]


def test_one_break_or_two_named_periods_are_compared_as_they_are(dated, by_decade, tmp_path):
    assert by_decade.changes(words="crane", between=["1920", "1940"]).loc[0, ["word", "changed_at"]].tolist() == [
        "crane",
        1940,
    ]
    with opened(tmp_path / "study", dated, breaks=["1940"]) as study:
        assert study.changes(words="crane").loc[0, ["word", "changed_at", "onset"]].tolist() == ["crane", 1940, 1934]


def test_a_subset_within_one_period_is_searched_too(by_decade):
    assert by_decade.changes(words="crane", where="period=1930-1939").loc[0, ["word", "changed_at"]].tolist() == [
        "crane",
        1934,
    ]


def test_nothing_is_dated_outside_its_own_uses(by_decade):
    table = by_decade.changes(
        None, words=[*by_decade.changes(40)["word"], "zorbek", "lantern", "Zorbek Point", "of zorbek"]
    )
    used = by_decade.frequency(table["word"].tolist(), by="year").query("count > 0").groupby("query")["start"]
    dates = table.set_index("word")[DATES].astype(float)
    assert dates.count().sum() > 0
    assert not dates.lt(used.min(), axis=0).any(axis=None) and not dates.gt(used.max(), axis=0).any(axis=None)


@pytest.mark.parametrize(
    ("query", "short", "sentence"),
    [
        ("Zorbek Point", "new in 1952", "is practically new: it comes into use in 1952"),
        ("zorbek", "new in 1952", "is practically new: it comes into use in 1952"),
        ("lantern", "gone after 1911", "practically goes out of use after 1911"),
    ],
)
def test_a_word_that_came_or_went_is_told_so(by_decade, query, short, sentence):
    told = by_decade.word(query)
    assert verdict_text(told) == short and sentence in verdict_sentence(told)
    assert told["examples"]["before"] and told["examples"]["after"]


def test_a_burst_of_an_old_word_is_not_its_arrival(by_decade):
    assert by_decade.word("jubilee")["new_since"] is None


@pytest.mark.parametrize("period", ["", "20"])
def test_an_added_text_moves_no_break_and_a_rebuild_says_when_they_move(tmp_path, period, capsys):
    def starts():
        with driftgraph.Study(tmp_path / "study") as study:
            return [each["start"] for each in study.info()["periods"]]

    texts = studies.small_texts(years=range(1900, 1960, 10))
    studies.build(tmp_path / "study", texts, period=period)
    before, early = starts(), texts[:1].assign(year=1893, title="early")
    studies.build(tmp_path / "study", early, add=True)
    assert starts() == [1893, *before[1:]]
    if period:
        with show_progress():
            studies.build(tmp_path / "study", pd.concat([early, texts]), period=period)
        assert starts()[1] == 1913 and "The periods have moved" in capsys.readouterr().err


def test_a_preview_shows_the_periods_of_the_build_or_none(dated, tmp_path, monkeypatch):
    with opened(tmp_path / "study", dated) as study:
        assert driftgraph.dry_run(dated)["periods"] == study.info()["periods"]
    monkeypatch.setattr("driftgraph.pipeline.commands.preview._SECONDS", -1)
    stopped = driftgraph.dry_run(dated)
    assert (stopped["periods"], stopped["is_complete"], stopped["documents"]) == ([], False, 1)


@pytest.mark.parametrize(
    ("words", "every", "is_warned"),
    [
        (["Cecilia", "Delvile", "Harrel"], 1, False),
        (["whale", "harpoon", "blubber"], 16, False),
        (["ye", "hath", "doth"], 1, True),
    ],
)
def test_only_common_words_of_many_texts_make_a_corpus_wide_break(tmp_path, words, every, is_warned):
    texts = studies.small_texts()
    chosen = (texts["year"] < 1920) & (texts.index % every == 0)
    texts.loc[chosen, "text"] += f" The {' and '.join(words)}." * 3 * every
    with driftgraph.Study(studies.build(tmp_path / "study", texts)) as study:
        assert any("come or go" in each for each in study.info()["warnings"]) == is_warned

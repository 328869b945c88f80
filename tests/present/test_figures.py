import corpora
import pytest

from driftgraph.errors import InputError, TooLittleDataError

TOWARD = {"toward": corpora.TOPICS[1][:3], "away": corpora.TOPICS[0][:3]}
# (name, choices, a text in the picture)
FIGURES = [
    ("changes", {}, "mouse"),
    ("changes", {"words": ["river", "mous*", "nowhere"]}, "mous*"),
    ("trends", {}, "radar"),
    ("keywords", {"field": "period", "first": "1950"}, "radar"),
    ("trajectory", {"word": "the mouse"}, "the mouse · toy"),
    ("trajectory", {"word": "mouse", "where": "genre=news"}, "mouse · toy, genre=news"),
    ("frequency", {"word": "mouse"}, "1950-1959"),
    ("frequency", {"word": "of the"}, "1950-1959"),
    ("frequency", {"words": ["radar", "riv*"]}, "riv*"),
    ("frequency", {"words": ["radar", "river"], "by": "genre"}, "letter"),
    ("collocates", {"word": "mouse"}, corpora.TOPICS[0][0]),
    ("axis", {"word": "mouse", **TOWARD}, "shuffled"),
    ("axis", {"word": "mouse", "by": "period,genre", **TOWARD}, "letter"),
    ("groups", {"field": "genre"}, "difference score"),
    ("gap", {"field": "genre", "word": "mouse"}, "mouse · The gap between letter and news · toy"),
]


@pytest.mark.parametrize(("name", "choices", "text"), FIGURES)
def test_a_figure_shows_what_it_is_about(reference, name, choices, text):
    svg = reference.figure(name, **choices).render("svg").decode()
    assert text in svg and "toy" in svg


def test_a_figure_says_what_it_lacks(reference):
    assert "Too little data to show: nowhere" in reference.figure("changes", words=["mouse", "nowhere"]).caption
    assert "Too rare to show in 1900-1909" in reference.figure("neighbors", "radar").caption
    with pytest.raises(TooLittleDataError, match="one period"):
        reference.figure("trajectory", "radar", where={"period": ["1930-1939", "1940-1949"]})
    with pytest.raises(InputError, match="toward"):
        reference.figure("axis", "mouse")

import textwrap

import numpy as np
import pandas as pd
import pytest
from corpora import TOPICS
from lookalikes import sentence
from reading import encode

from driftgraph.analytics.change.filtering.census import census, written_apart
from driftgraph.analytics.change.filtering.use_filter import Reason, UseFilter

NOUNS = [word.title() for topic in TOPICS[:3] for word in topic]
VERBS = TOPICS[4] + TOPICS[5]


def prose(rng, count=12):
    return " ".join(sentence(rng, topic, "") for topic in rng.integers(10, size=count))


def corpus_of(tmp_path, texts):
    return encode(tmp_path, pd.DataFrame({"year": range(1000, 1000 + len(texts)), "text": texts}))


def amid_prose(tmp_path, lines, respell=str):
    """A document for each line, in order."""
    rng = np.random.default_rng(0)
    return corpus_of(tmp_path, [respell(f"{prose(rng)} {line} {prose(rng)}") for line in lines])


def filtered(corpus, word):
    return UseFilter(corpus).filter(corpus.places_of(corpus.word_id(word)))


def reasons(corpus, word):
    return [Reason(reason).name for reason in filtered(corpus, word).reason]


def test_a_capital_inside_a_sentence_is_a_name_use_by_use(tmp_path):
    lines = [
        "The Senator Cash of the.",
        "The cash of the.",
        "Cash of the.",
        "To Cash in the. To Cash and. Cash of the.",
    ]
    corpus = amid_prose(tmp_path, [*lines, *["In cash to the."] * 3])
    assert reasons(corpus, "cash") == ["NAME", "NONE", "NONE", "NAME", "NAME", "NAME", *["NONE"] * 3]


def test_capitals_say_nothing_in_a_text_that_has_nothing_else(tmp_path):
    assert set(reasons(amid_prose(tmp_path, ["The cash of the."] * 10, str.upper), "cash")) == {"NONE"}


def test_where_nouns_have_capitals_a_name_is_bare_and_recurs(tmp_path):
    rng = np.random.default_rng(0)

    def clause(subject=None):
        article, other = rng.choice(["der", "eine"], 2)
        subject = subject or f"{article} {rng.choice(NOUNS)}"
        return f"Da {rng.choice(VERBS)} {subject} {rng.choice(VERBS)} {other} {rng.choice(NOUNS)} nicht."

    def play(*subjects):
        return " ".join(map(clause, [*subjects, *[None] * 30]))

    filler = " ".join(play() for _ in range(30))
    corpus = corpus_of(
        tmp_path, [play(*["Rose"] * 6), *(filler + " " + play("eine Rose", "Ordnung") for _ in range(20))]
    )
    rose = filtered(corpus, "rose")
    assert (~rose.kept).tolist() == [True] * 6 + [False] * 20
    assert filtered(corpus, "ordnung").kept.all() and filtered(corpus, NOUNS[0]).kept.mean() > 0.95


def test_without_capitals_a_title_shows_a_name(tmp_path):
    rng, surnames = np.random.default_rng(0), ["cash", *(f"{word}sky" for word in TOPICS[0][:11])]
    texts = [f"{prose(rng, 60)} the senator {name} of the." for name in surnames for _ in range(8)]
    texts += [f"{prose(rng, 60)} the cash of the." for _ in range(2)] + [prose(rng, 60) for _ in range(40)]
    assert reasons(corpus_of(tmp_path, [text.lower() for text in texts]), "cash") == ["NAME"] * 8 + ["NONE"] * 2


@pytest.mark.parametrize(
    "frame",
    [
        "HOST: The",
        "\nhost: the",
        "\nneil host: the",
        "FOR HOST RELEASE",
        "The (45, host), and",
        "The [host: 12] and",
        "The of\ndigital host service 12\nand",
    ],
)
def test_a_recurring_frame_is_a_formula(tmp_path, frame):
    lines = [f"{frame} of the."] * 5 + ["The host of the.", "To 12 host and, in.", "With (host) to."]
    assert reasons(amid_prose(tmp_path, lines), "host") == ["FORMULA"] * 5 + ["NONE"] * 3


def test_wrapped_lines_and_amounts_are_no_formulae(tmp_path):
    corpus = amid_prose(tmp_path, ["The 12 million in 1906 and."] * 60, lambda text: textwrap.fill(text, 50))
    assert "FORMULA" not in reasons(corpus, "million") + reasons(corpus, TOPICS[0][0])


def test_pieces_and_garbled_text_are_misreadings(tmp_path):
    lines = ["The off ice of the.", "The xq zzv ice wrk of.", "The of ice to the."] + ["The office of the."] * 12
    corpus = amid_prose(tmp_path, lines)
    found = filtered(corpus, "ice")
    assert found.reason.tolist() == [Reason.MISREADING, Reason.MISREADING, Reason.NONE]
    assert found.partner[0] == corpus.word_id("office")


@pytest.fixture(scope="module")
def repairs(tmp_path_factory):
    rng = np.random.default_rng(1)
    lines = [sentence(rng, at % 10, "budget repair" if at < 40 else "repair") for at in range(100)]
    return amid_prose(tmp_path_factory.mktemp("repairs"), [f"{line} {prose(rng, 20)}" for line in lines])


def test_a_phrase_is_kept_but_weighs_as_a_few_uses(repairs):
    found = filtered(repairs, "repair")
    assert found.kept.all() and (found.reason[:40] == Reason.PHRASE).all()
    assert (found.partner[:40] == repairs.word_id("budget")).all() and (found.offset[:40] == -1).all()
    assert found.weight[:40].sum() == pytest.approx(40 * 0.03 / (38 / 100)) and found.weight[40:].mean() > 0.95


def test_a_words_uses_are_judged_alike_alone_and_among_others(repairs):
    use_filter, lists = (
        UseFilter(repairs),
        [repairs.places_of(repairs.word_id(word)) for word in ("the", "repair", "budget")],
    )
    for together, places in zip(use_filter.filter_each([*lists, lists[0][:0]]), [*lists, lists[0][:0]], strict=True):
        alone = use_filter.filter(places)
        assert all(np.array_equal(getattr(alone, name), values) for name, values in vars(together).items())


def test_excluded_places_are_set_aside(repairs):
    places = repairs.places_of(repairs.word_id("repair"))
    found = UseFilter(repairs, places[:40]).filter(places)
    assert np.array_equal(found.reason == Reason.EXCLUDED, np.arange(100) < 40) and not found.kept[:40].any()


def test_the_census_knows_names_ocr_noise_and_compounds(tmp_path):
    lines = ["The Paris of q police-station. HOST: The river."] * 6 + ["The police station of the."] * 3
    corpus = amid_prose(tmp_path, [*lines, *[""] * 30])
    words = np.array([corpus.word_id(word) for word in ("paris", "q", "host", "river", "police-station")])
    found = census(UseFilter(corpus), words)
    assert found.is_name.tolist() == [True, False, False, False, False]
    assert found.is_ocr_noise.tolist() == [False, True, True, False, False]
    apart = written_apart(corpus, words[3:])
    assert not len(apart[0]) and np.array_equal(apart[1], corpus.places_of(corpus.word_id("police")))

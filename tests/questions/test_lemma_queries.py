"""Queries in a study of lemmas."""

import pandas as pd
import pytest
import studies
from click.testing import CliRunner
from reading import encode, sentences_of

import driftgraph
from driftgraph.analytics.counts.queries import find
from driftgraph.cli import main

NOTE = "The study counts lemmas, so “trains” finds every form of train."
ANNOTATED = [
    "1\tZwei\tzwei\n2\tZüge\tZug\n3-4\tzum\t_\n3\tzu\tzu\n4\tdem\tder\n5\tMeer\tMeer",
    "1\tEin\tein\n2\tZug\tZug\n3\tführt\tführen\n4\tWagen\tWagen",
    "1\tWir\twir\n2\twagen\twagen\n3\tweise\tweisen\n4\tweise\tweise\n5\tfuhren\tfahren\n6\tFuhren\tFuhre",
]


@pytest.fixture(scope="module")
def lemmas(tmp_path_factory):
    texts = studies.small_texts()
    texts["text"] += " The fast trains broke down. A fast train breaks."
    path = studies.build(tmp_path_factory.mktemp("lemmas") / "s", texts, lemmatize=True, language="en")
    with driftgraph.Study(path) as study:
        yield study


@pytest.fixture
def annotated(tmp_path):
    rows = ("\n".join(line + "\t_" * 7 for line in sentence.split("\n")) for sentence in ANNOTATED)
    (tmp_path / "1900.conllu").write_text("\n\n".join(rows) + "\n\n", encoding="utf-8")
    return encode(tmp_path, tmp_path / "1900.conllu")


def written(corpus, query):
    texts, which = corpus.written(find(corpus, query).byte_spans)
    return [texts[at] for at in which]


def test_a_form_finds_its_lemma_and_says_so(lemmas):
    tables = (
        lemmas.concordance("trains"),
        lemmas.matches("trains"),
        lemmas.frequency("trains"),
        lemmas.collocates("trains"),
        lemmas.axis("mouse", "trains"),
        lemmas.trends(words="trains"),
        lemmas.changes(words="trains"),
        lemmas.groups("genre", "news", words="trains"),
        lemmas.concordance("fast trains"),
    )
    assert all(len(table) and NOTE in table.attrs["notes"] for table in tables)
    told = lemmas.word("trains")
    assert (told["word"], told["count"], told["notes"]) == ("train", 128, [NOTE])
    pd.testing.assert_frame_equal(lemmas.similarity("trains", "mouse"), lemmas.similarity("train", "mouse"))


def test_a_command_without_notes_says_so_too(lemmas):
    assert NOTE in CliRunner().invoke(main, ["similarity", str(lemmas.folder.path), "trains", "mouse"]).stderr


def test_a_phrase_takes_forms_and_quotes_keep_one(lemmas):
    assert set(lemmas.concordance("fast trains broke", top=None)["target"]) == {
        "fast trains broke",
        "fast train breaks",
    }
    assert lemmas.matches('"trains"').to_dict("records") == [{"form": "trains", "count": 64}]


def test_an_input_s_own_lemmas_serve_too(annotated):
    assert written(annotated, "Züge") == ["Züge", "Zug"]
    assert written(annotated, "Züge zum Meer") == written(annotated, "zug zu der meer") == ["Züge zum Meer"]
    assert written(annotated, "zum") == ["zum"]


def test_a_form_of_two_lemmas_names_both(annotated):
    assert written(annotated, "fuhren") == ["fuhren", "Fuhren"]
    assert "every form of fahren and fuhre" in find(annotated, "fuhren").notes[0]
    assert len(find(annotated, "weise")) == 1 and "ask for weise|weisen" in find(annotated, "weise").notes[0]


def test_a_study_that_kept_no_forms_finds_one_as_it_is_written(annotated):
    del annotated.words["forms"]
    assert written(annotated, "Züge") == ["Züge"]


def test_irregular_verbs_join_their_lemma_and_homographs_stay(tmp_path):
    texts = [(1900, "Broke felt won gone shook flown saw found. Left rose ground bit wound thought.")]
    assert sentences_of(encode(tmp_path, texts, language="en", lemmatize=True)) == [
        "break feel win go shake fly see find",
        "left rose ground bit wound thought",
    ]

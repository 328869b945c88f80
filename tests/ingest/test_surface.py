import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reading import encode

from driftgraph.ingest.corpus import END
from driftgraph.ingest.surface import REACH, Case, Mark, read_surface, snippets

WORDS = {"word": Case.LOWER, "Word": Case.CAPITALIZED, "WORD": Case.UPPER, "Über": Case.CAPITALIZED, "ÉTÉ": Case.UPPER}
WORDS |= {"Слово": Case.CAPITALIZED, "Ἀθῆναι": Case.CAPITALIZED, "ἄλλος": Case.LOWER, "말": Case.LOWER}
GAPS = {
    " ": 0,
    "   ": 0,
    ", ": Mark.PAUSE,
    " — ": Mark.PAUSE,
    "! ": Mark.STOP,
    ":\n": Mark.COLON | Mark.LINE,
    " (1906) ": Mark.BRACKET | Mark.DIGIT,
    " 1234567 890 123456: ": Mark.DIGIT | Mark.COLON,
    "： «": Mark.COLON | Mark.QUOTE,
    " % ": Mark.SYMBOL,
}


def corpus_of(tmp_path, *texts):
    return encode(tmp_path, pd.DataFrame({"year": range(1900, 1900 + len(texts)), "text": texts}))


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(list(WORDS)), st.sampled_from(list(GAPS))), min_size=3, max_size=25))
def test_each_words_case_and_gaps_are_those_written(tmp_path, pairs):
    corpus = corpus_of(tmp_path, "".join(word + gap for word, gap in pairs))
    surface = read_surface(corpus, np.flatnonzero(corpus.tokens != END))
    assert surface.case[:, REACH].tolist() == [WORDS[word] for word, _ in pairs]
    assert surface.case[1:, REACH - 1].tolist() == [WORDS[word] for word, _ in pairs[:-1]]
    assert surface.gaps[:-1, REACH].tolist() == [GAPS[gap] for _, gap in pairs[:-1]]
    assert surface.gaps[2:, 0].tolist() == [GAPS[gap] for _, gap in pairs[:-2]]


def test_it_crosses_the_end_of_a_sentence_but_not_of_a_document(tmp_path):
    corpus = corpus_of(tmp_path, "First one. Then two", "Other text")
    surface, ids = read_surface(corpus, corpus.places_of(corpus.word_id("then"))), map(corpus.word_id, ("first", "one"))
    assert surface.words[0].tolist() == [*ids, corpus.word_id("then"), corpus.word_id("two"), END]
    assert surface.gaps[0].tolist() == [0, Mark.STOP, 0, Mark.LINE]


@pytest.mark.parametrize("text", ["A", "Né"])
def test_a_text_shorter_than_one_read(tmp_path, text):
    surface = read_surface(corpus_of(tmp_path, text), np.array([0]))
    assert surface.case[0, REACH] == Case.CAPITALIZED and surface.gaps[0, REACH - 1 : REACH + 1].tolist() == [1, 1]


def test_a_snippet_is_as_written_on_one_line(tmp_path):
    corpus = corpus_of(tmp_path, "said Senator\n  CASH (1906): no more")
    places = corpus.places_of(corpus.word_id("cash")).repeat(2)
    assert snippets(corpus, places, np.array([-1, 0]), np.array([0, 2])) == ["Senator CASH", "CASH (1906): no more"]

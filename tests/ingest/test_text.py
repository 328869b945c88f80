"""Tokens, sentences, dates and periods."""

import datetime as dt
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import encode, sentences_of

from driftgraph.errors import InputError
from driftgraph.ingest.dates import date_in_name, parse_date
from driftgraph.ingest.periods import divide
from driftgraph.ingest.records import Record
from driftgraph.ingest.spelling import key_of
from driftgraph.ingest.tokenizer import tokenize


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("The inter-\nnational\r\norder. It’s the 21st!", None, ["the international order", "it's the 21st"]),
        ("Co-operation, co-operation, cooperation", None, ["co-operation co-operation co-operation"]),
        ("Mr. Li left the U.S.A. in 1999. Then 2°C", None, ["mr li left the u.s.a in", "then"]),
        ("Waſſer, Mu\u0308he und STRASSE\n\nEnde", "de", ["wasser mühe und strasse", "ende"]),
        ("L'homme qu'il voit", "fr", ["l' homme qu' il voit"]),
        ("हिन्दी भाषा। दो", None, ["हिन्दी भाषा", "दो"]),
        ("ISI İyi", "tr", ["ısı iyi"]),
        ('<P>One<br/> <a href="x y">two</a> <et> 3 <b', None, ["one two et b"]),
        ("See https://example.org/a-b &amp; dico#2", None, ["see dico#2"]),
        ("私は本を読んだ。猫が走る。", None, ["私 は 本 を 読む た", "猫 が 走る"]),
    ],
)
def test_text_becomes_words_and_sentences(tmp_path, text, language, expected):
    language = language or ("ja" if "。" in text else None)
    assert sentences_of(encode(tmp_path, [(1900, text)], language=language)) == expected


def test_a_token_leads_back_to_its_sentence_as_written(tmp_path):
    rows = [{"date": "1850-03-02", "author": "Anon", "text": "Erst 3 Worte. „Der Theil\nist groß“, sagte er! Ende."}]
    (tmp_path / "spelling.csv").write_text("Theil,Teil\n")
    corpus = encode(tmp_path, rows, spelling=str(tmp_path / "spelling.csv"))
    (quote,) = corpus.sentences(corpus.places_of(corpus.word_id("teil"))).itertuples()
    assert quote[1:6] == ("1850-03-02", "„Der ", "Theil", " ist groß“, sagte er!", "Anon")


def test_terms_lemmas_and_tags_apply_before_counting(tmp_path):
    (tmp_path / "terms.txt").write_text("climate change\n")
    texts = [(1900, "Climate change melted the glaciers. A mild climate. Change came.")] * 3
    corpus = encode(tmp_path, texts, language="en", lemmatize=True, pos=True, terms=str(tmp_path / "terms.txt"))
    assert sentences_of(corpus)[:3] == ["climate_change melt the glacier", "a mild climate", "change come"]
    classes = corpus.words.set_index("text")["word_class"]
    assert classes[["glacier", "come", "mild", "the"]].tolist() == ["noun", "verb", "adjective", "other"]


def test_unsegmented_text_names_its_remedy(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="segment the text"):
        encode(tmp_path, [(1900, "这是一个没有空格的很长的中文句子" * 3)])
    monkeypatch.setitem(__import__("sys").modules, "fugashi", None)
    with pytest.raises(InputError, match='extra "japanese"'):
        encode(tmp_path, [(1900, "これは分かち書きされていない日本語の文です" * 3)])


@given(st.text(st.characters(codec="utf-8") | st.sampled_from(" \n-'.aé1"), max_size=80))
def test_tokens_are_ordered_slices_of_the_text(text):
    tokens, end = tokenize([Record(text)]), 0
    for number, start, length in zip(tokens.numbers, tokens.starts.tolist(), tokens.lengths.tolist(), strict=True):
        assert start >= end
        end = start + length
        assert tokens.texts[0][start:end].decode() == tokens.forms[number][0] != ""


@given(st.lists(st.text("abzéüñøжλ", min_size=1, max_size=8), max_size=12), st.sampled_from([" ", "\n", ", ", " — "]))
def test_words_survive_any_gap_case_or_normal_form(words, gap):
    tokens = tokenize([Record(unicodedata.normalize("NFD", gap.join(words).upper()))])
    assert [key_of(tokens.forms[number][0]) for number in tokens.numbers] == words


@pytest.mark.parametrize(
    ("value", "label"),
    [
        *[(1850, "1850"), (1850.0, "1850"), ("c. 1850", "1850"), ("-44", "44 BC"), ("44 B.C.", "44 BC")],
        *[("1850s", "1850-1859"), ("1810–1860", "1810-1860"), ("1914-18", "1914-1918"), ("19th century", "1800-1899")],
        *[("2020-03", "2020-03"), ("2020-03-04T10:00:00Z", "2020-03-04"), (1583316000, "2020-03-04")],
        *[(43894, "2020-03-04"), ("4. März 2020", "2020-03-04"), ("March 4th, 2020", "2020-03-04")],
    ],
)
def test_dates_as_people_write_them(value, label):
    assert parse_date(value).day_first.label == label


@given(
    st.dates(dt.date(1000, 1, 1), dt.date(2100, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y"]),
)
def test_a_written_date_is_read_back(day, layout):
    assert parse_date(day.strftime(layout)).day_first.label == day.isoformat()


@given(st.text("0123456789-/. :bcsTmay", max_size=14) | st.text(max_size=10) | st.floats() | st.integers())
def test_any_value_is_a_span_or_no_date(value):
    assert all(date.start < date.end for date in (parse_date(value) or ())[:2] if date)


@pytest.mark.parametrize(
    ("name", "label"), [("fic_1893_7021", "1893"), ("KPZ-1998-11-25", "1998-11-25"), ("44bc", "44 BC")]
)
def test_dates_in_names(name, label):
    assert date_in_name(name).label == label


def test_periods_span_bc_years_and_count_ranges_that_straddle():
    timeline = divide(np.array([-150.0, -20, 30]), np.array([-149.0, 60, 31]), np.ones(3), None, ("0",))
    assert [period.name for period in timeline.periods] == ["150 BC-1 BC", "0-30"]
    assert timeline.of_document.tolist() == [0, 1, 1]
    assert len(timeline.warnings) == 1


def test_an_empty_period_still_counts_in_lags():
    starts = np.array([2020, 2020 + 1 / 12, 2020.25])
    periods = divide(starts, starts + 0.01, np.ones(3), "month").periods
    assert [(period.name, period.step) for period in periods] == [("2020-01", 0), ("2020-02", 1), ("2020-04", 3)]

"""Tokens, sentences, dates and periods."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import encode, sentences_of

from driftgraph.errors import InputError
from driftgraph.ingest.records import Record
from driftgraph.ingest.spelling import key_of
from driftgraph.ingest.tokenizer import tokenize


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("The inter-\nnational\r\norder. It’s the 21st!", None, ["the international order", "it's the 21st"]),
        ("inter-\t\n\tnational", None, ["international"]),
        ("Co-operation, co-operation, cooperation", None, ["co-operation co-operation co-operation"]),
        ("Mr. Li left the U.S.A. in 1999. Then 2°C", None, ["mr li left the u.s.a in", "then"]),
        ("Waſſer, Mu\u0308he und STRASSE\n\nEnde", "de", ["wasser mühe und strasse", "ende"]),
        ("L'homme qu'il voit", "fr", ["l' homme qu' il voit"]),
        ("हिन्दी भाषा। दो", None, ["हिन्दी भाषा", "दो"]),
        ("ISI İyi", "tr", ["ısı iyi"]),
        ('<P>One<img/> <a href="x y">two</a> <et> 3 <b', None, ["one two et b"]),
        ("See https://example.org/a-b &amp; dico#2", None, ["see dico#2"]),
        ("Ver=\nsammlung, Er¬ richtung, Schu-\n\nle, x=\nY.", "de", ["versammlung errichtung schule x y"]),
        ("كتاب كتاب كتـــاب كِتَاب کتاب", None, ["كتاب كتاب كتاب كتاب كتاب"]),
        ('स्थान स्\u200dथान צה"ל צה״ל "שלום"', None, ['स्थान स्थान צה"ל צה"ל שלום']),
        ("我们在北京看书。今天下雨。", "zh", ["我们 在 北京 看书", "今天 下雨"]),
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


def test_a_word_is_found_under_any_way_of_typing_it(tmp_path):
    corpus = encode(tmp_path, [(1900, "کتاب کتاب كتاب كِتَاب")])
    assert corpus.words["text"].tolist() == ["کتاب"]
    assert corpus.word_id("كتاب") == corpus.word_id("كِتَاب") == corpus.word_id("كتـاب") == 0


def test_one_thai_text_among_others_is_left_out_and_counted(tmp_path):
    corpus = encode(tmp_path, [(1900, "วันนี้ฉันอ่านหนังสืออยู่ที่บ้าน"), (1900, "A mill."), (1901, "A loom.")])
    assert sentences_of(corpus) == ["a mill", "a loom"]
    assert corpus.report.counts == {"Texts in a script without spaces, left out": 1}


def test_unsegmented_text_names_its_remedy(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="Segment it first"):
        encode(tmp_path, [(1900, "วันนี้ฉันอ่านหนังสืออยู่ที่บ้าน\n" * 3)])
    monkeypatch.setitem(__import__("sys").modules, "rjieba", None)
    with pytest.raises(InputError, match='extra "chinese"'):
        encode(tmp_path, [(1900, "山高，水长，月明。\n" * 3)])
    monkeypatch.setitem(__import__("sys").modules, "fugashi", None)
    with pytest.raises(InputError, match='extra "japanese"'):
        encode(tmp_path, [(1900, "これは分かち書きされていない日本語の文です" * 3)])


def test_control_characters_are_no_tokens_of_a_tokenized_text():
    assert tokenize([Record("a" + "\0" * 999 + " b", tokenized=True)]).labels.to_pylist() == ["a", "b"]


@given(st.text(st.characters(codec="utf-8") | st.sampled_from(" \n-'.aé1"), max_size=80))
def test_tokens_are_ordered_slices_of_the_text(text):
    tokens, end = tokenize([Record(text)]), 0
    for number, start, length in zip(tokens.numbers, tokens.starts.tolist(), tokens.lengths.tolist(), strict=True):
        assert start >= end
        end = start + length
        assert tokens.texts[0][start:end].decode().replace("\t", " ") == tokens.forms[number][0] != ""


@given(st.lists(st.text("abzéüñøжλ", min_size=1, max_size=8), max_size=12), st.sampled_from([" ", "\n", ", ", " — "]))
def test_words_survive_any_gap_case_or_normal_form(words, gap):
    tokens = tokenize([Record(unicodedata.normalize("NFD", gap.join(words).upper()))])
    assert [key_of(tokens.forms[number][0]) for number in tokens.numbers] == words


@given(st.lists(st.text("abé", min_size=1, max_size=3).map(lambda end: "x" * 7 + end) | st.text("ab", min_size=1)))
def test_equal_spellings_and_only_those_share_a_number(words):
    tokens = tokenize([Record(" ".join(word[:100] for word in words), tokenized=True)])
    labels = tokens.labels.to_pylist()
    assert [labels[number] for number in tokens.numbers] == [word[:100] for word in words]
    assert len(set(labels)) == len(labels)

"""Which language a corpus is in, and what is left aside."""

import json
import random
import shutil

import corpora
import numpy as np
import pytest
from reading import encode, sentences_of
from studies import build, documents

from driftgraph.analytics.change.filtering.use_filter import UseFilter
from driftgraph.errors import InputError
from driftgraph.ingest import raw_tokens
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.dates import Date
from driftgraph.ingest.encode import encode_corpus
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Annotation, Document, Record, Report
from driftgraph.storage.privacy import without_examples

SENTENCES = {
    "en": [
        "The miller walked to the river in the morning and looked at the broken wheel.",
        "She said that the sum of the two accounts was larger than they had expected.",
        "We have not yet heard whether the ships will come back before the winter.",
        "It was a long road, and the children were tired when they reached the village.",
        "Nobody in the town could remember a year with so much rain and so little bread.",
        "He wrote to his brother that the house would have to be sold in the spring.",
    ],
    "la": [
        "Ego sum agricola qui cotidie cum filiis suis ad flumen ambulat et equos lavat.",
        "Postquam nautae ad portum pervenerunt, omnes cives laeti ex urbe cucurrerunt ut eos viderent.",
        "Nemo enim scit quid cras futurum sit, neque quamdiu nobis vivere liceat.",
        "Magister discipulis dixit stellas multo maiores esse quam oculis nostris videantur.",
    ],
    "fr": [
        "Il ne sait pas encore si l'affaire sera jugée avant la fin de l'hiver.",
        "Elle avait cessé d'aimer cette maison où les fenêtres ne fermaient jamais.",
        "Nous sommes partis de bonne heure parce que la route était longue et mauvaise.",
        "Les enfants du village attendaient le bateau qui devait leur apporter du pain.",
    ],
    "de": [
        "Am 3. Mai ging der Müller mit seinen Kindern über die alte Brücke in die Stadt.",
        "Sie wusste nicht, ob das Schiff noch vor dem Winter zurückkommen würde.",
    ],
    "tr": [
        "Irmak kenarında oturan çocuklar akşama kadar balık tuttular ve eve geç döndüler.",
        "Bu yıl köyde çok yağmur yağdığı için kimse tarlasına gidemedi.",
    ],
    "nb": [
        "Han visste ikke om båten ville komme tilbake før vinteren, og det gjorde ham urolig.",
        "Etter middagen gikk barna ned til elva for å se på det gamle hjulet.",
    ],
    "zh": ["我们今天在家里看书，因为外面一直在下雨。", "他说这条路很长，孩子们走到村子的时候都已经累了。"],
    "ja": [
        "今日は雨が降っているので、私は家で本を読んでいます。",
        "道が長かったので、子供たちは疲れていた。",
    ],
}


def texts(language, count):
    rng = random.Random(0)
    return [(1900 + number % 50, " ".join(rng.choices(SENTENCES[language], k=6))) for number in range(count)]


def left_aside(corpus):
    return [corpus.text(start, stop).decode() for start, stop in np.load(corpus.folder / "left_aside.npy")]


def assert_same(one, other):
    assert one.language == other.language
    assert sentences_of(one) == sentences_of(other)
    assert one.words.drop(columns="left_aside").equals(other.words.drop(columns="left_aside"))


@pytest.mark.parametrize(
    ("language", "expected"),
    [("fr", "si l' affaire sera"), ("de", "am mai ging"), ("tr", "ırmak"), ("zh", "我们 今天"), ("ja", "本 を 読む")],
)
def test_the_main_language_chooses_the_tokenizer(tmp_path, language, expected):
    corpus = encode(tmp_path, texts(language, 20))
    assert corpus.language == language
    assert any(expected in sentence for sentence in sentences_of(corpus))
    assert_same(corpus, encode(tmp_path, texts(language, 20), language=language))
    assert np.load(corpus.folder / "left_aside.npy").shape == (0, 2)


def test_lemmas_and_classes_follow_the_identified_language(tmp_path):
    words = encode(tmp_path, texts("en", 20), lemmatize=True, pos=True).words.set_index("text")
    assert words["word_class"][["ship", "walk"]].tolist() == ["noun", "verb"]


def test_a_passage_inside_a_text_loses_its_tokens_and_keeps_its_bytes(tmp_path):
    before, after, latin = *SENTENCES["en"][:2], f"“{' '.join(SENTENCES['la'])}” "
    corpus = encode(tmp_path, [*texts("en", 40), (1950, f"{before} {latin}{after}")])
    assert left_aside(corpus) == [latin]
    assert sentences_of(corpus)[-2:] == [before.lower()[:-1], after.lower()[:-1]]
    assert "agricola" not in corpus.words["text"].tolist()
    (row,) = corpus.report.left_aside
    assert (row["language"], row["words"], row["source"]) == ("la", len(latin.split()), "the texts, row 41")
    assert row["share"] == pytest.approx(row["words"] / (row["words"] + len(corpus.uses)))


def test_whole_texts_are_left_aside_and_the_warning_says_how_to_get_them(tmp_path):
    corpus = encode(tmp_path, texts("la", 9) + texts("en", 11))
    assert (corpus.language, len(corpus.documents)) == ("en", 11)
    assert left_aside(corpus) == [text for _, text in texts("la", 9)]
    (warning,) = corpus.report.warnings()
    assert "only the English is studied. Give --language la to study the Latin, or --language all" in warning
    assert "row" in warning and without_examples(warning).endswith(f"Latin {corpus.report.left_aside[0]['words']}.")


def test_a_little_foreign_text_is_told_without_a_warning(tmp_path):
    corpus = encode(tmp_path, texts("en", 200) + texts("la", 1))
    assert corpus.report.warnings() == []
    assert "left aside, 0.4% of the words: Latin" in corpus.report.understood[-1]


def test_words_of_the_sure_passages_give_short_ones_away(tmp_path):
    short = (1950, f"{SENTENCES['en'][0]} Nautae stellas viderent. {SENTENCES['en'][1]}")
    assert "Nautae stellas viderent. " in left_aside(encode(tmp_path, [*texts("en", 40), *texts("la", 5), short]))


def test_a_use_in_a_foreign_phrase_keeps_its_token_and_is_no_evidence(tmp_path):
    quoting = (1950, "She said that the words ego sum agricola were written on the wheel of the miller in the town.")
    corpus = encode(tmp_path, [*texts("en", 40), *texts("la", 10), quoting])
    places = corpus.places_of(corpus.word_id("sum"))
    assert UseFilter(corpus).filter(places).kept.tolist() == [True] * (len(places) - 1) + [False]


@pytest.mark.parametrize("count", [3, 30])
def test_another_language_can_be_studied(tmp_path, count):
    corpus = encode(tmp_path, texts("en", 40) + texts("fr", count), language="fr")
    assert_same(corpus, encode(tmp_path, texts("fr", count)))
    assert [row["language"] for row in corpus.report.left_aside] == ["en"]


def test_all_keeps_everything_and_splits_it_as_the_main_language(tmp_path):
    corpus = encode(tmp_path, texts("en", 10) + texts("fr", 30), language="all")
    assert (corpus.language, len(corpus.documents), left_aside(corpus)) == ("fr", 40, [])
    assert corpus.word_id("affaire") is not None


@pytest.mark.parametrize(
    ("written", "named", "told"),
    [("de", "gsw", "cannot tell from others"), ("nb", "da", ""), ("nb", "no", ""), ("la", "it", "read as Latin")],
)
def test_a_language_that_is_not_found_throws_nothing_away(tmp_path, written, named, told):
    corpus = encode(tmp_path, texts(written, 20), language=named)
    assert (corpus.language, len(corpus.documents), left_aside(corpus)) == (named, 20, [])
    assert told in " ".join(corpus.report.understood + corpus.report.warnings())


@pytest.mark.parametrize(("english", "french"), [(40, 10), (10, 40), (24, 25), (25, 25)])
def test_order_and_batches_do_not_matter(tmp_path, monkeypatch, english, french):
    expected = encode(tmp_path, texts("en", english) + texts("fr", french))
    monkeypatch.setattr(raw_tokens, "_BATCH_BYTES", 2000)
    corpus = encode(tmp_path, texts("fr", french) + texts("en", english)[::-1])
    assert_same(corpus, expected)
    assert sorted(left_aside(corpus)) == sorted(left_aside(expected))


def _annotated(text):
    annotation = Annotation()
    for token in text.replace("'", "' ").replace(",", " ,").replace(".", " .").split():
        annotation.add(token)
        if token == ".":
            annotation.end_sentence()
    return annotation


def test_annotated_texts_among_plain_ones_give_the_same_corpus(tmp_path):
    rows, folder = texts("la", 10) + texts("fr", 30), tmp_path / "mixed"
    given = [
        Document(Record(_annotated(text) if number % 2 else text), Date(year, year + 1, str(year)), f"text {number}")
        for number, (year, text) in enumerate(rows)
    ]
    folder.mkdir()
    encode_corpus(given, Reading(), Report(), folder)
    assert_same(Corpus(folder), encode(tmp_path, rows))


def test_where_chooses_texts_before_languages_are_counted(tmp_path):
    both = [("en", row) for row in texts("en", 30)] + [("fr", row) for row in texts("fr", 10)]
    rows = [{"year": year, "text": text, "shelf": shelf} for shelf, (year, text) in both]
    corpus = encode(tmp_path, rows, where=("shelf=fr",))
    assert (corpus.language, corpus.report.left_aside) == ("fr", [])


@pytest.mark.parametrize(
    "text",
    [
        "Whanne the myller cam vnto the ryuer he sawe that hys whele was y-broken, and he was ful sory therof.",
        "Tlie rniller wa1ked to tlie rivcr iu thc rnorning aud lookcd at tlie brokcn whcel of liis rnill.",
        "miller walk river morning look break wheel say sum account be large expect hear ship come winter",
        "Giuseppe Rossi, Maria Bianchi, Jean Dupont, Amélie Moreau, Klaus Zimmermann, Pablo de la Fuente, Ana Souza",
        "\n".join(f"| {day} | 29.{day} | nw | cloudy | 4{day} | sw | rain |" for day in range(1, 30)),
        "for idx, val in enumerate(args): res[idx] = np.sqrt(val) if isinstance(val, float) else len(str(val))",
        "Et tu, Brute?",
        " ".join(corpora.texts(documents=1)["text"]),
    ],
    ids=["old spelling", "scan", "lemmas", "names", "table", "code", "short", "made up"],
)
def test_odd_text_is_not_taken_for_another_language(tmp_path, text):
    corpus = encode(tmp_path, [*texts("en", 100), (1900, text)])
    assert (corpus.language, len(corpus.documents), left_aside(corpus)) == ("en", 101, [])


def test_made_up_words_are_given_no_language(tmp_path):
    corpus = encode(tmp_path, corpora.texts(documents=3))
    assert json.loads((corpus.folder / "corpus.json").read_text())["language"] is None
    assert (left_aside(corpus), corpus.report.warnings()) == ([], [])


def test_added_texts_do_not_change_the_language_unasked(tmp_path):
    study = build(tmp_path / "study", texts("en", 100))
    with pytest.raises(InputError, match="would be French, and no longer English"):
        build(study, texts("fr", 200), add=True)
    assert documents(study) == 100
    assert documents(build(study, texts("fr", 200), add=True, language="fr")) == 200


def test_lost_texts_are_read_again_with_those_left_aside(tmp_path):
    rows = [json.dumps({"year": year, "text": text}) for year, text in texts("en", 100) + texts("la", 20)]
    (tmp_path / "texts.jsonl").write_text("\n".join(rows))
    study = build(tmp_path / "study", tmp_path / "texts.jsonl")
    shutil.rmtree(next(study.glob("stages/texts-*")))
    assert documents(build(study, add=True, language="all")) == 120

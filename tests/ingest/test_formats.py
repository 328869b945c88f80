"""The same texts in every format, as people save them, and files that must be refused."""

import bz2
import gzip
import lzma
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ingest.writers import FILES, TABLES, TEXTS, tei_file, write
from reading import encode, sentences_of

import driftgraph
from driftgraph.errors import InputError
from driftgraph.ingest import sources

EXPECTED = [1850, 1900], ["café near the river", "déjà vu", "a mouse naïve", "it ran"]


def read(tmp_path, path, **options):
    corpus = encode(tmp_path, path, **options)
    return (corpus.documents["start"] // 1).tolist(), sentences_of(corpus)


@pytest.mark.parametrize("name", [*TABLES, *FILES])
def test_every_format_gives_the_same_words_and_dates(tmp_path, name):
    path, options = write(TEXTS, name, tmp_path)
    assert read(tmp_path, path, **options) == EXPECTED


WORDS = st.lists(st.text("abkzéñøü", min_size=2, max_size=9), min_size=2, max_size=8)
SENTENCES = st.lists(st.tuples(WORDS, st.sampled_from([" ", ", ", "; ", " “", "” "])), min_size=1, max_size=3)


@settings(max_examples=60)
@given(
    st.sampled_from([*TABLES, *FILES]), st.lists(st.tuples(st.integers(1500, 2020), SENTENCES), min_size=1, max_size=4)
)
def test_any_corpus_is_read_back_from_any_format(name, documents):
    rows = [(year, " ".join(gap.join(words).capitalize() + "." for words, gap in text)) for year, text in documents]
    with tempfile.TemporaryDirectory() as folder:
        path, options = write(pd.DataFrame(rows, columns=["year", "text"]), name, Path(folder))
        corpus = encode(folder, path, **options)
        first_of_sentences = np.flatnonzero(np.diff(corpus.tokens == -1, prepend=True) & (corpus.tokens != -1))
        years = corpus.documents["start"].to_numpy()[corpus.document_at(first_of_sentences)] // 1
        found = sorted(zip(years.tolist(), sentences_of(corpus), strict=True))
        del corpus  # Windows cannot delete a mapped file
    assert found == sorted((year, " ".join(words)) for year, text in documents for words, _ in text)


@pytest.mark.parametrize("name", ["a.xlsx", "a.jsonl", "text", "tei5", "conllu", "vertical", "lines", "columns"])
def test_every_format_in_any_order_gives_the_same_corpus(tmp_path, name, texts):
    path, reading = write(texts[["year", "text"]].iloc[::-1], name, tmp_path)
    found, expected = encode(tmp_path, path, **reading), encode(tmp_path, texts)
    assert np.array_equal(found.tokens, expected.tokens)
    pd.testing.assert_frame_equal(found.words[["key", "text", "count"]], expected.words[["key", "text", "count"]])
    pd.testing.assert_frame_equal(
        found.documents[["start", "end", "size"]], expected.documents[["start", "end", "size"]]
    )


def test_annotated_texts_give_the_same_study_as_plain_ones(tmp_path, texts, options, reference):
    path, reading = write(texts[["year", "text"]].iloc[::-1], "conllu", tmp_path)
    with driftgraph.run(tmp_path / "toy", path, **options, **reading) as study:
        columns = ["word", "score", "q", "verdict", "count"]
        pd.testing.assert_frame_equal(study.changes(None)[columns], reference.changes(None)[columns])
        assert study.decay("raw") == reference.decay("raw")


def test_frames_and_iterables_are_inputs(tmp_path):
    for texts in (TEXTS, TEXTS.set_index("year"), iter(TEXTS.to_dict("records")), TEXTS.to_numpy().tolist()):
        assert read(tmp_path, texts) == EXPECTED


CSV = TEXTS.to_csv(index=False)
SAVED = {
    "bom.csv": CSV.encode("utf-8-sig"),
    "utf16.csv": CSV.encode("utf-16"),
    "unicode.txt": TEXTS.to_csv(index=False, sep="\t").encode("utf-16"),
    "windows.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "semicolons.csv": TEXTS.to_csv(index=False, sep=";").encode(),
    "titled.csv": ("My texts,\n,\n\n" + CSV.replace("year,text", " YEAR ,Text") + ",\n\n").encode(),
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.csv.bz2": bz2.compress(CSV.encode()),
    "a.csv.xz": lzma.compress(CSV.encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert read(tmp_path, tmp_path / name) == EXPECTED


def test_shift_jis_and_a_cell_of_megabytes(tmp_path):
    (tmp_path / "a.csv").write_bytes("year,text\n1900,私は本を読んだ。猫が庭を走る。\n".encode("cp932"))
    assert read(tmp_path, tmp_path / "a.csv")[1] == ["私 は 本 を 読む た", "猫 が 庭 を 走る"]
    (tmp_path / "b.csv").write_text("year,text\n1900," + "many words " * 400_000)
    assert len(encode(tmp_path, tmp_path / "b.csv").uses) == 800_000


def test_a_zip_archive_is_dated_by_its_metadata_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("metadata.csv", "file,year,genre\nx.txt,1850,news\ny.txt,1900,verse\n")
        for name, text in zip(("x.txt", "y.txt", "__MACOSX/x.txt"), [*TEXTS["text"], "junk"], strict=True):
            archive.writestr(name, text)
    assert read(tmp_path, tmp_path / "a.zip") == EXPECTED
    assert read(tmp_path, tmp_path / "a.zip", where=("Genre=Verse",)) == ([1900], EXPECTED[1][2:])


def test_what_is_left_out_is_counted_and_located(tmp_path):
    (tmp_path / "a.csv").write_text(CSV + "someday,Lost words.\n1910,\n", encoding="utf-8", newline="")
    undated, empty = encode(tmp_path, tmp_path / "a.csv").report.warnings()
    assert "without a date, left out: 1" in undated and "line 4: 'someday'" in undated
    assert "Empty texts, left out: 1" in empty and "line 5" in empty


def test_day_and_month_order_is_settled_by_the_column_or_asked_for(tmp_path):
    dates = [("01/02/2024", "one"), ("03/04/2024", "two")]
    assert encode(tmp_path, [*dates, ("25/04/2024", "three")]).documents["date"][0] == "2024-02-01"
    assert encode(tmp_path, dates, date_order="mdy").documents["date"][0] == "2024-01-02"
    with pytest.raises(InputError, match="--date-order"):
        driftgraph.run(tmp_path / "study", [*dates, ("03/04/2025", "three")], period="month")


ENTITIES = '<!DOCTYPE TEI [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;"><!ENTITY c SYSTEM "secret.txt">]>'
REFUSED = {
    "cut.csv.gz": (gzip.compress(CSV.encode() * 50)[:-30], "cut short"),
    "cut.zip": (b"PK\x03\x04 and no more", "not a whole zip"),
    "cut.xlsx": (b"PK\x03\x04 and no more", "not a readable workbook"),
    "cut.parquet": (b"PAR1 and no more", "not a whole Parquet"),
    "cut.jsonl": (b'{"year": 1, "text": "a"}\n{"year": 2, "te', "line 2"),
    "quote.csv": (b'year,text\n1900,"never closed\n1901,b\n', "quotation mark"),
    "1900.txt": (bytes(range(256)) * 40, "binary"),
    "expands.xml": ((ENTITIES + tei_file("", "&b;")).encode(), "entity"),
    "outside.xml": ((ENTITIES + tei_file("", "&c;")).encode(), "entity"),
    "columns.csv": (b"year,words\n1900,a\n", "--text-column"),
    "undated.csv": (b"title,text\na,b\n", "--date-column"),
    "empty.csv": (b"", "empty"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_by_name_and_leaves_nothing(tmp_path, name):
    (tmp_path / name).write_bytes(REFUSED[name][0])
    with pytest.raises(InputError, match=REFUSED[name][1]) as refusal:
        driftgraph.run(tmp_path / "study", tmp_path / name)
    assert name in str(refusal.value)
    assert not (tmp_path / "study").exists()


def test_input_past_a_limit_is_refused(tmp_path):
    (tmp_path / "1900.txt").write_bytes(b"a" * (sources.MAX_LINE + 1))
    with pytest.raises(InputError, match="over the limit"):
        encode(tmp_path, tmp_path / "1900.txt")

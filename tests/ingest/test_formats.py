"""The same texts in every format, as people save them, and files that must be refused."""

import bz2
import gzip
import lzma
import zipfile

import pandas as pd
import pytest
from reading import encode, sentences_of

import driftgraph
from driftgraph.errors import InputError
from driftgraph.ingest import sources

TEXTS = pd.DataFrame({"year": [1850, 1900], "text": ["Café near; the “river”. Déjà vu.", "A mouse, naïve. It ran."]})
EXPECTED = [1850, 1900], ["café near the river", "déjà vu", "a mouse naïve", "it ran"]


def tokens_by_sentence(text):
    return [[word.strip(",;“”") for word in sentence.split()] + ["."] for sentence in text.split(".")[:-1]]


def conllu(year, text):
    blocks = [
        "".join(f"{at}\t{word}\t_\t_\t_\t_\t_\t_\t_\t_\n" for at, word in enumerate(words, 1))
        for words in tokens_by_sentence(text)
    ]
    return f"# newdoc id = d\n# meta::date = {year}\n" + "\n".join(blocks) + "\n"


def vertical(year, text):
    body = "".join("<s>\n" + "".join(f"{w}\tX\t{w}\n" for w in words) + "</s>\n" for words in tokens_by_sentence(text))
    return f'<text title="a & b" date="{year}">\n{body}</text>\n'


def tei(year, text, root='TEI xmlns="http://www.tei-c.org/ns/1.0"'):
    return (
        f"<{root}><teiHeader><fileDesc><publicationStmt><date>2021</date></publicationStmt><sourceDesc><bibl>"
        f'<date when="{year}"/></bibl></sourceDesc></fileDesc></teiHeader>'
        f"<text><body><p>{text}<note>An editor's note.</note></p></body></text></{root.split()[0]}>"
    )


def token_lines(text, line):
    return "".join(line(word, at) + "\n" for words in tokens_by_sentence(text) for at, word in enumerate(words))


# name: (file name, content, options), for formats with a file a text
FILES = {
    "text": ("{year}-{at}.txt", lambda year, text: text, {}),
    "folders": ("{year}/text{at}.txt", lambda year, text: text, {}),
    "lines": (
        "{year}_{at}.txt",
        lambda y, text: "\n".join(map(" ".join, tokens_by_sentence(text))),
        {"input_format": "lines"},
    ),
    "tei5": ("a{at}.xml", tei, {}),
    "tei4": ("a{at}.xml", lambda year, text: tei(year, text, "TEI.2"), {}),
    "conllu": ("a{at}.conllu", conllu, {}),
    "vertical": ("a{at}.vrt", vertical, {}),
    "coha": ("fic_{year}_{at}.txt", lambda year, text: f"@@77 <p> {text} @ @ @ @ @ @ @ @ @ @", {}),
    "wlp": ("fic_{year}_{at}.txt", lambda y, text: token_lines(text, lambda w, _: f"{w}\t{w}\tnn1"), {}),
    "openchj": (
        "{year}_{at}.txt",
        lambda y, text: token_lines(text, lambda w, at: f"d\tc\t0\t0\t{'I' if at else 'B'}\t{w}\t{w}" + "\tx" * 6),
        {},
    ),
    "columns": (
        "a{at}.tsv",
        lambda year, text: "When\tWord\n" + token_lines(text, lambda w, _: f"{year}\t{w}"),
        {"columns": "form=word,date=when"},
    ),
}
TABLES = {
    "a.csv": lambda t, path: t.to_csv(path, index=False),
    "a.tsv": lambda t, path: t.to_csv(path, index=False, sep="\t"),
    "a.xlsx": lambda t, path: t.to_excel(path, index=False, startrow=2),
    "a.parquet": lambda t, path: t.to_parquet(path),
    "a.json": lambda t, path: t.to_json(path, orient="records", indent=1),
    "columns.json": lambda t, path: t.to_json(path),
    "a.jsonl": lambda t, path: t.to_json(path, orient="records", lines=True),
}


def write(texts, name, folder):
    if name in TABLES:
        TABLES[name](texts, folder / name)
        return folder / name, {}
    pattern, content, options = FILES[name]
    for at, (year, text) in enumerate(zip(texts["year"], texts["text"], strict=True)):
        file = folder / "texts" / pattern.format(year=year, at=f"n{at}")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content(year, text), encoding="utf-8")
    return folder / "texts", options


def read(tmp_path, path, **options):
    corpus = encode(tmp_path, path, **options)
    return corpus.documents["start"].tolist(), sentences_of(corpus)


@pytest.mark.parametrize("name", [*TABLES, *FILES])
def test_every_format_gives_the_same_words_and_dates(tmp_path, name):
    path, options = write(TEXTS, name, tmp_path)
    assert read(tmp_path, path, **options) == EXPECTED


@pytest.mark.parametrize("name", ["a.xlsx", "a.jsonl", "text", "tei5", "conllu", "vertical", "lines", "columns"])
def test_every_format_gives_the_same_study(tmp_path, name, texts, options, reference):
    path, reading = write(texts[["year", "text"]].iloc[::-1], name, tmp_path)
    with driftgraph.run(tmp_path / "toy", path, **options, **reading) as study:
        columns = ["word", "score", "q", "verdict", "count"]
        pd.testing.assert_frame_equal(study.changes(None)[columns], reference.changes(None)[columns])
        assert study.decay("raw") == reference.decay("raw")


def test_frames_and_iterables_are_inputs(tmp_path):
    for given in (TEXTS, TEXTS.set_index("year"), iter(TEXTS.to_dict("records")), TEXTS.to_numpy().tolist()):
        assert read(tmp_path, given) == EXPECTED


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
    (tmp_path / "a.csv").write_text(CSV + "someday,Lost words.\n1910,\n", encoding="utf-8")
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
    "expands.xml": ((ENTITIES + tei(1900, "&b;")).encode(), "entity"),
    "outside.xml": ((ENTITIES + tei(1900, "&c;")).encode(), "entity"),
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
    with gzip.open(tmp_path / "1900.txt.gz", "wb", compresslevel=1) as file:
        file.write(b"a" * (sources.MAX_LINE + 1))
    with pytest.raises(InputError, match="over the limit"):
        encode(tmp_path, tmp_path / "1900.txt.gz")

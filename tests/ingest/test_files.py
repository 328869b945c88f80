"""Folders as they are found: encodings, side files, copies, metadata tables and driftgraph's own files."""

import gzip
import hashlib
import json
import sys
import unicodedata

import pytest
from ingest.writers import alto, pdf, save, tarred, tei, zipped
from reading import read

from driftgraph.errors import InputError

TWO = {"a_1850.txt": "One.", "b_1900.txt": "Two."}
PROSE = {
    "cp1250": "Wczoraj wieczorem żołnierze przeszli przez most i zniknęli wśród gęstych świerków.",
    "iso8859-2": "Wczoraj wieczorem żołnierze przeszli przez most i zniknęli wśród gęstych świerków.",
    "cp1253": "Χθες το βράδυ οι ψαράδες γύρισαν στο λιμάνι με γεμάτα δίχτυα.",
    "cp1254": "Dün akşam balıkçılar ağları dolu olarak küçük limana geri döndüler.",
    "mac-roman": "Gestern kehrten die müden Fischer mit größeren Körben in den schönen Hafen zurück.",
    "cp1252": "Hier soir, les pêcheurs sont rentrés au port, épuisés, avec leur « butin ».",
    "koi8-r": "Вчера вечером рыбаки вернулись в гавань с полными сетями.",
    "utf-16": "Any text at all, ça va.",
}


@pytest.mark.parametrize("encoding", PROSE)
def test_an_encoding_is_detected_and_named(tmp_path, encoding):
    found = read(save(tmp_path, {"1900.txt": PROSE[encoding].encode(encoding)}))
    assert found.texts == [PROSE[encoding]]
    assert f"format text, encoding {encoding}" in found.report.understood


@pytest.mark.parametrize("text", [PROSE["mac-roman"], "It’s the “mill” that stood by the river. "])
def test_one_stray_byte_garbles_nothing(tmp_path, text):
    save(tmp_path, {"1900.txt": text.encode() * 5 + b"\xa3."})
    with pytest.raises(InputError, match=r"byte 0xa3 in line 1.*--encoding utf-8"):
        read(tmp_path)
    found = read(tmp_path, encoding="utf-8")
    assert (found.texts, found.counted("Bytes that are not utf-8")) == ([text * 5 + "\ufffd."], 1)


def test_a_wrong_or_unknown_encoding_is_refused(tmp_path):
    save(tmp_path, {"1900.txt": PROSE["iso8859-2"].encode("latin2")})
    assert read(tmp_path, encoding="latin-2").texts == [PROSE["iso8859-2"]]
    for encoding in ("utf-8", "polish"):
        with pytest.raises(InputError, match="--encoding"):
            read(tmp_path, encoding=encoding)


def test_side_files_are_left_out_and_counted(tmp_path):
    sides = {
        "config.json": '{"version": 2}',
        "counts.csv": "word,n\na,1\n",
        "mets.xml": "<mets/>",
        "cover.jpg": b"\xff\xd8",
    }
    sides |= {"index": bytes(range(256)) * 9, "README.md": "Made in 2020.", "list.json": "[1, 2]"}
    found = read(save(tmp_path, TWO | sides | {"._a_1850.txt": b"\0\5\26\7", ".git/1999.txt": "No."}))
    assert (found.texts, found.counted("Files that are not texts")) == (["One.", "Two."], len(sides))


def test_one_damaged_file_is_left_out_and_many_are_refused(tmp_path):
    found = read(save(tmp_path, TWO | {"1860.xml": "<TEI><text>"}))
    assert (found.texts, found.counted("Files that cannot be read")) == (["One.", "Two."], 1)
    with pytest.raises(InputError, match=r"1860.xml is not well-formed.*1 more"):
        read(save(tmp_path, {"1870.pdf": pdf([])}))


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("1900.doc", b"\xd0\xcf\x11\xe0", "Save it as .docx"),
        ("1900.7z", b"7z", "Unpack it"),
        ("1900.pdf", pdf([]), "Run OCR"),
        ("1900.xml", "<letters><letter/></letters>", "Convert it to TEI"),
        ("eng-5gram-20120701.gz", gzip.compress(b"by the old mill\t1850\t12\t7\n", mtime=0), "n-grams"),
    ],
)
def test_a_folder_of_unread_files_says_what_to_do_with_them(tmp_path, name, content, remedy):
    with pytest.raises(InputError, match=remedy) as refusal:
        read(save(tmp_path, {name: content}))
    assert "empty" not in str(refusal.value).replace(str(tmp_path), "")


def test_a_missing_extra_is_named_with_its_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(InputError, match=r'needs the extra "pdf". Add it with: .*install .*\[pdf\]'):
        read(save(tmp_path, TWO | {"1900.pdf": pdf(["Words."])}))


def test_a_text_in_several_formats_or_also_in_an_archive_counts_once(tmp_path):
    pages = {
        "1903/ocr.txt": "Plain.",
        "1903/ocr.xml": alto(0, "Scanned."),
        "1904/ocr.txt": "",
        "1904/ocr.xml": alto(0, "Only."),
    }
    found = read(save(tmp_path, pages | {"b/1905.txt": "Once.", "b.zip": zipped({"b/1905.txt": "Once."})}))
    assert found.texts == ["Plain.", "Only.", "Once."]


def test_archives_inside_a_folder_are_read_with_their_side_tables(tmp_path):
    inner = {"z/metadata.csv": "file,year\na.txt,1850\n", "z/a.txt": "One.", "../b_1860.txt": "Two."}
    found = read(save(tmp_path, {"a.tar.xz": tarred(inner, "xz"), "c.zip": zipped({"x.xml": tei(1870, "Three.")})}))
    assert (found.dates, found.texts) == (["1850", "1860", "1870"], ["One.", "Two.", "Three."])


def test_studies_and_exports_inside_the_folder_are_not_read(tmp_path):
    export = "year,text\n1999,A sentence from a concordance.\n"
    listed = json.dumps(dict.fromkeys(("uses.csv", "edited.csv"), hashlib.sha256(export.encode()).hexdigest()))
    own = {"s/driftgraph.json": "{}", "t/.driftgraph.lock": "", "u/stages/.ours": "", "out/.driftgraph-outputs": listed}
    own |= {f"{study}/stages/1999.txt": "No." for study in "stu"}
    found = read(save(tmp_path, TWO | own | {"out/uses.csv": export, "out/edited.csv": "year,text\n1950,Mine.\n"}))
    assert (found.texts, found.counted("Studies and exports")) == (["One.", "Two.", "Mine."], 4)


def test_folders_given_one_by_one_still_outrank_serial_numbers(tmp_path):
    save(tmp_path, {"2001/1500.txt": "One.", "2002/1501.txt": "Two."})
    found = read(tmp_path / "2001", tmp_path / "2002")
    assert found.dates == ["2001", "2002"]
    assert "date from the names of folders" in found.report.understood


def test_names_that_leave_doubt_are_asked_about(tmp_path):
    with pytest.raises(InputError, match="either may be meant"):
        read(save(tmp_path / "a", {"batch_1995/doc_1234.txt": "One.", "batch_2005/doc_1777.txt": "Two."}))
    with pytest.raises(InputError, match="--text-column"):
        read(save(tmp_path / "b", {"saved_2023.txt": "AU\tAB\tPY\nLee\tOne two.\t1850\nYu\tThree four.\t1900\n"}))


def test_metadata_finds_files_by_any_column_in_any_normal_form(tmp_path):
    files = {
        unicodedata.normalize("NFD", "texts/Brontë.txt"): "One.",
        "texts/007.txt": "Two.",
        "texts/c_1990.txt": "Three.",
    }
    save(tmp_path, files | {"titles.csv": "shelf;code;year\nA;brontë.pdf;1850\nA;7;1900\n"})
    found = read(tmp_path / "texts", metadata=str(tmp_path / "titles.csv"))
    assert (found.dates, found.counted("Texts without a row")) == (["1850", "1900", "1990"], 1)
    assert "metadata joined by 'code' to the names of the files, date from its 'year'" in found.report.understood


def test_metadata_joins_rows_on_a_shared_column_or_asks_which(tmp_path):
    save(
        tmp_path,
        {
            "a.csv": "id,member,text\n1,2,One.\n2,1,Two.\n",
            "by_member.json": '[{"member": 1, "year": 1850}, {"member": 2, "year": 1900}]',
        },
    )
    save(tmp_path, {"both.csv": "id,member,year\n1,1,1850\n2,2,1900\n", "other.csv": "person,year\n1,1850\n2,1900\n"})

    def texts(name, **options):
        return read(tmp_path / "a.csv", metadata=str(tmp_path / name), **options).texts

    assert texts("by_member.json") == texts("both.csv", key_column="member") == ["Two.", "One."]
    assert texts("other.csv", key_column="member=person") == ["Two.", "One."]
    for name in ("both.csv", "other.csv"):
        with pytest.raises(InputError, match="--key-column"):
            texts(name)

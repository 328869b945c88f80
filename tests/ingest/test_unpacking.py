"""One rule for every packed format: a file that unpacks to far more than its size is refused."""

import bz2
import gzip
import io
import lzma
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pypdfium2
import pyreadstat
import pytest
from ingest.writers import epub, pdf, save, tarred, word, zipped
from reading import read

from driftgraph.errors import InputError
from driftgraph.ingest import unpacking
from driftgraph.ingest.archives import zstd

ALLOWED = 1 << 20
ENDLESS = "the same again " * (ALLOWED // 3)
SOME = ENDLESS[: ALLOWED // 2]


@pytest.fixture(autouse=True)
def small_files(monkeypatch):
    monkeypatch.setattr(unpacking, "ALWAYS_ALLOWED", ALLOWED)


def deflated(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def repacked(document):
    with zipfile.ZipFile(io.BytesIO(document)) as archive:
        return deflated({name: archive.read(name) for name in archive.namelist()})


def table(write, length=30_000):
    def written(folder):
        rows = pd.DataFrame(
            {"year": 1900, "text": [f"{ENDLESS[:length]}{row}" for row in range(5 * ALLOWED // length)]}
        )
        write(rows, str(folder / "table"))
        return (folder / "table").read_bytes()

    return written


def workbook(rows, file):
    with Path(file).open("wb") as opened:
        rows.to_excel(opened, engine="xlsxwriter")


PACKED = {
    "1900.txt.gz": lambda _: gzip.compress(ENDLESS.encode()),
    "1900.txt.bz2": lambda _: bz2.compress(ENDLESS.encode()),
    "1900.txt.xz": lambda _: lzma.compress(ENDLESS.encode()),
    "1900.txt.zst": lambda _: zstd.compress(ENDLESS.encode()),
    "one.zip": lambda _: deflated({"1900.txt": ENDLESS}),
    "many.zip": lambda _: deflated({f"{year}.txt": SOME for year in range(1900, 1910)}),
    "nested.zip": lambda _: zipped({f"{year}.txt.xz": lzma.compress(SOME.encode()) for year in range(1900, 1910)}),
    "texts.tar.gz": lambda _: tarred({"1900.txt": ENDLESS}),
    "1900.docx": lambda _: repacked(word(1900, ENDLESS * 2)),
    "1900.epub": lambda _: repacked(epub(1900, ENDLESS)),
    "texts.xlsx": table(workbook),
    "texts.parquet": table(lambda rows, file: rows.to_parquet(file, compression="zstd")),
    "repeated.parquet": table(lambda rows, file: rows.assign(text=rows["text"][0]).to_parquet(file)),
    "texts.zsav": table(lambda rows, file: pyreadstat.write_sav(rows, file, compress=True), 2000),
    "texts.rds": lambda _: gzip.compress(b"X\n" + ENDLESS.encode()),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_file_that_unpacks_too_far_is_refused_by_name(tmp_path, name):
    (tmp_path / name).write_bytes(PACKED[name](tmp_path))
    with pytest.raises(InputError, match=f"{name} unpacks to over 100 times its size.*give them unpacked"):
        read(tmp_path / name)


def test_unpacking_stops_near_the_limit_however_much_is_asked_for(tmp_path):
    (file := tmp_path / "endless.gz").write_bytes(gzip.compress(bytes(ALLOWED)) * 200)
    for ask in (lambda stream: stream.read(1 << 28), lambda stream: stream.seek(0, io.SEEK_END)):
        with gzip.open(file) as stream:
            with pytest.raises(InputError, match="unpacks"):
                ask(unpacking.Allowance(file).reading("all", stream))
            assert stream.tell() < 100 * file.stat().st_size + 5 * ALLOWED


def test_real_text_of_any_length_passes_also_when_it_is_read_again(tmp_path, texts):
    content = pd.concat([texts.assign(text=texts["text"].str.replace("n ", f"n{copy} ")) for copy in "abcd"]).to_csv()
    assert len(content) > ALLOWED
    assert len(read(save(tmp_path, {"a.zip": zipped({"texts.csv.gz": gzip.compress(content.encode())})})).texts) == 720


def test_pdfium_is_never_in_two_threads_at_once(tmp_path, monkeypatch):
    inside, most, get_textpage = set(), [], pypdfium2.PdfPage.get_textpage

    def watched(page):
        inside.add(threading.get_ident())
        time.sleep(0.01)
        most.append(len(inside))
        inside.remove(threading.get_ident())
        return get_textpage(page)

    monkeypatch.setattr(pypdfium2.PdfPage, "get_textpage", watched)
    save(tmp_path, {"1900.pdf": pdf(["One."], ["Two."])})
    with ThreadPoolExecutor(4) as pool:
        assert len({tuple(found.texts) for found in pool.map(read, [tmp_path] * 8)}) == 1
    assert set(most) == {1}

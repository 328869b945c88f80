"""Vector files as their programs wrote them."""

import gzip
import pickle
import sys

import numpy as np
import pytest
from ingest.writers import save

from driftgraph.embeddings.imported import read_vectors, vector_files
from driftgraph.errors import InputError
from driftgraph.ingest.records import Report

VECTORS = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)


def as_text(words):
    rows = (word + b" " + " ".join(map(str, row)).encode() + b" \n" for word, row in zip(words, VECTORS, strict=True))
    return b"4 3\n" + b"".join(rows)


def as_binary(words):
    return b"4 3\n" + b"".join(word + b" " + row.tobytes() + b"\n" for word, row in zip(words, VECTORS, strict=True))


@pytest.mark.parametrize("write", [as_text, as_binary, lambda words: as_text(words)[4:]])
@pytest.mark.parametrize("odd", ["\xa0".encode(), "слово".encode()[:-1], b""])
def test_one_odd_word_is_left_out_and_needs_no_gensim(tmp_path, monkeypatch, write, odd):
    monkeypatch.setitem(sys.modules, "gensim", None)
    save(tmp_path, {"1900.bin.gz": gzip.compress(write([b"a", odd, "ö".encode(), b"c"]))})
    found = read_vectors(tmp_path / "1900.bin.gz")
    assert (found.words, found.size, found.odd) == (["a", "ö", "c"], 3, [2])
    assert (found.vectors == VECTORS[[0, 2, 3]]).all()


@pytest.mark.parametrize("write", [as_text, as_binary])
def test_a_file_that_is_cut_short_is_refused(tmp_path, write):
    with pytest.raises(InputError, match="promises 4 words"):
        read_vectors(save(tmp_path, {"1900.vec": write([b"a", b"b", b"c", b"d"])[:30]}) / "1900.vec")


@pytest.mark.parametrize("sep_limit", [1, 1 << 30])
def test_gensims_fasttext_gives_the_vectors_that_gensim_computes(tmp_path, sep_limit):
    models = pytest.importorskip("gensim.models")
    model = models.FastText([["größe", "a", "mill"]] * 5, vector_size=4, min_count=1, min_n=1, bucket=50, workers=1)
    model.save(str(tmp_path / "1900.model"), sep_limit=sep_limit)
    found = read_vectors(tmp_path / "1900.model")
    assert found.words == model.wv.index_to_key
    np.testing.assert_allclose(found.vectors, model.wv.vectors, atol=1e-6)


def test_gensim_3_under_python_2_is_read(tmp_path):
    def dumped(value):
        return pickle.dumps(value, 0)[:-1]

    def instance(name):
        return b"ccopy_reg\n_reconstructor\n(cgensim.models\n" + name + b"\nc__builtin__\nobject\nNtR"

    # Python 2 wrote its strings as bytes, with the opcode S.
    vectors = instance(b"KeyedVectors") + b"(S'index2word'\n" + dumped(list("abcd")) + b"S'__numpys'\n(S'syn0'\nldb"
    np.save(tmp_path / "1900.model.wv.syn0.npy", VECTORS)
    save(tmp_path, {"1900.model": b"\x80\x02" + instance(b"Word2Vec") + b"(S'wv'\n" + vectors + b"db."})
    found = read_vectors(tmp_path / "1900.model")
    assert found.words == list("abcd") and (found.vectors == VECTORS).all()


def test_side_files_do_not_turn_vectors_into_texts_or_texts_into_vectors(tmp_path):
    vectors, report = as_text([b"a", b"b", b"c", b"d"]), Report()
    save(tmp_path, {"v/about.txt": "Notes.", "v/w1900.txt": vectors, "v/w1950.txt": vectors})
    assert [file.name for file in vector_files([tmp_path / "v"], report)] == ["w1900.txt", "w1950.txt"]
    assert report.counts == {"Files that are not vectors, left out": 1}
    assert vector_files([save(tmp_path / "t", {"0.bin": b"\0", "1900.txt": "One.", "1950.txt": "Two."})]) == []

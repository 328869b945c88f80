"""Vectors in, and results out."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from python_calamine import CalamineWorkbook

import driftgraph
from driftgraph.errors import InputError, StudyError
from driftgraph.storage.tables import write_table


def histwords(vectors, stem):
    np.save(f"{stem}-w.npy", np.vstack([vectors.vectors, np.zeros(vectors.vector_size)]))
    stem.with_name(f"{stem.name}-vocab.pkl").write_bytes(pickle.dumps([*vectors.index_to_key, "absent"], 2))


WRITERS = {
    "text": lambda vectors, stem: vectors.save_word2vec_format(f"{stem}.txt"),
    "fasttext": lambda vectors, stem: vectors.save_word2vec_format(f"{stem}.vec"),
    "glove": lambda vectors, stem: vectors.save_word2vec_format(f"{stem}.txt", write_header=False),
    "binary": lambda vectors, stem: vectors.save_word2vec_format(f"{stem}.bin", binary=True),
    "gensim": lambda vectors, stem: vectors.save(f"{stem}.kv"),
    "gensim-large": lambda vectors, stem: vectors.save(f"{stem}.kv", sep_limit=1),
    "histwords": histwords,
}


@pytest.mark.parametrize("kind", WRITERS)
def test_imported_vectors_give_the_raw_results_of_their_study(tmp_path, reference, kind):
    (tmp_path / "in").mkdir()
    for year in range(1900, 1960, 10):
        WRITERS[kind](reference.vectors(year), tmp_path / "in" / str(year))
    with driftgraph.run(tmp_path / "study", tmp_path / "in") as study:
        assert study.info()["words"] == reference.info()["words"]
        assert study.decay()["slope"] == pytest.approx(reference.decay("raw")["slope"], abs=1e-5)
        assert study.dynamics()["adj_r2"] == pytest.approx(reference.dynamics()["adj_r2"], abs=1e-4)
        top = study.changes(7).set_index("word")  # uncorrected, the six words without a topic may rank above it
        assert top.loc["mouse", ["verdict", "changed_at"]].tolist() == ["uncorrected", 1930]
        assert study.word("mouse")["gained"] == reference.word("mouse")["gained"]
        with pytest.raises(StudyError, match="needs the texts"):
            study.concordance("mouse")


def test_no_pickle_runs_code(tmp_path):
    class Touches:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    for year in (1900, 1910):
        (tmp_path / f"{year}.kv").write_bytes(pickle.dumps(Touches()))
    with pytest.raises(InputError, match="asks to run"):
        driftgraph.run(tmp_path / "study", tmp_path / "1900.kv", tmp_path / "1910.kv")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("kind", "load"),
    [("csv", pd.read_csv), ("parquet", pd.read_parquet), ("xlsx", lambda path: pd.read_excel(path, engine="calamine"))],
)
def test_exported_tables_read_back(tmp_path, reference, kind, load):
    reference.export(tmp_path, kind)
    np.testing.assert_allclose(load(tmp_path / f"changes.{kind}")["score"], reference.changes(None)["score"])


def test_no_cell_becomes_a_formula(tmp_path):
    table = pd.DataFrame({"text": ["=1+1", "{=A1}", "-x", "@y"], "number": -1.5})
    write_table(table, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8-sig").split()[1:] == [
        "'=1+1,-1.5",
        "{=A1},-1.5",
        "'-x,-1.5",
        "'@y,-1.5",
    ]
    write_table(table, tmp_path / "a.xlsx")
    assert (
        CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]
        == table.to_numpy().tolist()
    )


@pytest.mark.parametrize(("kind", "load"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_exported_graphs_read_back(tmp_path, reference, kind, load):
    reference.export(tmp_path, kind, ["mouse"])
    graph = load(tmp_path / f"neighbors-1950-1959.{kind}")
    assert (graph.out_degree("mouse"), graph.nodes["mouse"]["verdict"]) == (20, "changed")
    assert load(tmp_path / f"tiss.{kind}").number_of_edges() == 15


def test_exported_vectors_are_aligned_and_gensim_loads_them(tmp_path, reference):
    first, *_, last = map(KeyedVectors.load_word2vec_format, reference.export(tmp_path, "vectors"))
    assert first["river"] @ last["river"] > max(0.9, first["mouse"] @ last["mouse"])


def test_semeval_answers_keep_the_tasks_spelling(tmp_path, reference):
    binary, graded = (path.read_text() for path in reference.export(tmp_path, "semeval", ["River", "mouse", "zebra"]))
    assert binary == "River\t0\nmouse\t1\nzebra\t0\n"
    assert np.argsort([float(line.split()[1]) for line in graded.splitlines()]).tolist() == [2, 0, 1]

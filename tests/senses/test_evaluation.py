import numpy as np
import pandas as pd
import pytest
from reading import encode
from sense_examples import usages
from sklearn.svm import LinearSVC

import driftgraph
from driftgraph.embeddings.space import Space
from driftgraph.ingest.options import Reading
from driftgraph.ingest.usages import read_usages
from driftgraph.ingest.vocabulary import Normalizer
from driftgraph.senses import evaluation
from driftgraph.senses.features import window_vectors
from driftgraph.senses.uses import UsageReader


def test_the_papers_features_are_two_words_a_side_with_zeros_past_the_sentence(tmp_path):
    corpus = encode(tmp_path, [(1900, "a b c d")])
    (tmp_path / "uses.csv").write_text(
        "word,sense,year,left,target,right\nx,1,1900,a b. C,x,unknown d a\nx,1,1900,a b.,X,. D\n"
    )
    uses = UsageReader(corpus, Normalizer(Reading())).read(read_usages([tmp_path / "uses.csv"]))
    space = Space(np.arange(4), np.ones(4), np.array([[1.0], [2], [3], [4]]))
    assert window_vectors(uses, space).tolist() == [[0, 3, 0, 4], [0, 0, 0, 0]]


def test_the_svm_is_liblinears_on_the_full_vectors():
    rng = np.random.default_rng(0)
    vectors, senses, train, test = (
        rng.normal(size=(60, 200)),
        rng.integers(3, size=60),
        np.arange(40),
        np.arange(40, 60),
    )
    expected = LinearSVC(random_state=0).fit(vectors[train], senses[train]).predict(vectors[test])
    assert (evaluation._svm(vectors, senses)(train, test) == expected).all()


def test_each_scenario_tests_every_historical_use_once_and_never_trains_on_it():
    old, tested = np.arange(50) < 23, {name: [] for name in evaluation.SCENARIOS}
    for scenario, train, test in evaluation.splits(old, 5, np.random.default_rng(0)):
        assert not set(train) & set(test)
        assert (old[train].sum(), (~old[train]).sum()) == {
            "both": (5, 27),
            "target-only": (5, 0),
            "source-only": (0, 27),
        }[scenario]
        tested[scenario] += test.tolist()
    assert all(sorted(rows) == list(range(23)) for rows in tested.values())


def test_the_whole_table_runs_and_the_default_beats_the_most_frequent_sense(tmp_path, corpus_file, reference, cli):
    usages().to_csv(tmp_path / "labels.tsv", sep="\t", index=False)
    reference.vectors(1950).save_word2vec_format(tmp_path / "modern.vec")
    command = ["senses", "evaluate", tmp_path / "labels.tsv", "--boundary", 1930, "--corpus", corpus_file]
    table = pd.DataFrame(cli(*command, "--vectors", tmp_path / "modern.vec", "--format", "json"))
    table = table.set_index(["scenario", "features"]).sort_index()
    share = usages().query("year < 1930").groupby(["word", "sense"]).size().groupby("word").max().sum() / 60 * 100
    assert len(table) == 3 * 8
    assert table.loc[("target-only", "most-frequent-sense"), "micro"] == pytest.approx(share)
    assert table.loc[("source-only", "most-frequent-sense"), "macro"] == pytest.approx(100 - share)
    assert (table.xs("default", level=1)["micro"] > 95).all()
    assert table.loc[("both", "contemporary"), ["data", "category"]].tolist() == ["S, T, s", "(supervised)"]
    assert cli(*command, "--statistics", "--format", "json")[1]["micro"] == pytest.approx(share)


def test_japanese_with_a_token_a_line_takes_the_same_path(tmp_path):
    moon = [
        ("空", "空", ""),
        ("の", "の", ""),
        ("月", "月", "1.5210"),
        ("が", "が", ""),
        ("照り", "照る", ""),
        ("。", "。", ""),
    ]
    month = [
        ("来る", "来る", ""),
        ("年", "年", ""),
        ("月", "月", "1.1630"),
        ("を", "を", ""),
        ("待ち", "待つ", ""),
        ("。", "。", ""),
    ]
    for name, sentences in (("chj.txt", [moon] * 12 + [month] * 8), ("bccwj.txt", [moon] * 5 + [month] * 15)):
        lines = (
            f"{form}\tヨミ\t{lemma}\t-\t{sense or '(None)'}\n" for each in sentences for form, lemma, sense in each
        )
        (tmp_path / name).write_text("".join(lines), encoding="utf-8")
    files, columns = [tmp_path / "chj.txt", tmp_path / "bccwj.txt"], "form=1,lemma=3,sense=5"
    found = driftgraph.evaluate_senses(files, 1900, label_columns=columns, label_dates=["1212", "2003"], min_uses=20)
    assert found.statistics["micro"].tolist() == [75, 60]
    assert found.results.query("features == 'default'")["micro"].tolist() == [100] * 3
    assert found.results.query("features == 'most-frequent-sense'")["micro"].tolist() == [40, 60, 40]


def test_a_dwug_folder_gives_its_uses_and_clusters(tmp_path):
    (tmp_path / "data/bar_nn").mkdir(parents=True)
    (tmp_path / "clusters/opt").mkdir(parents=True)
    rows = ["lemma\tdate\tidentifier\tcontext\tindexes_target_token", 'bar_nn\t1850\ta\t"Iron bars, he said\t6:10']
    (tmp_path / "data/bar_nn/uses.csv").write_text("\n".join([*rows, "bar_nn\t1990\tb\tA bar\t2:5\n"]))
    (tmp_path / "clusters/opt/bar_nn.csv").write_text("identifier\tcluster\na\t3\nb\t-1\n")
    found = read_usages([tmp_path])[["sense", "left", "target", "right"]].to_numpy().tolist()
    assert found == [["3", '"Iron ', "bars", ", he said"], ["", "A ", "bar", ""]]

import shutil

import corpora
import numpy as np
import pandas as pd
import pytest
from reading import encode
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import LinearSVC

import driftgraph
from driftgraph.embeddings.space import Space
from driftgraph.errors import InputError
from driftgraph.ingest.options import Reading
from driftgraph.ingest.usages import read_usages
from driftgraph.ingest.vocabulary import Normalizer
from driftgraph.senses import evaluation
from driftgraph.senses.classifier import Tagger
from driftgraph.senses.features import window_vectors
from driftgraph.senses.shares import shares
from driftgraph.senses.uses import table_uses
from driftgraph.study import labels
from driftgraph.study.tables import write_table


def usages(size=30):
    """Two words with a sense for each of two topics. The common sense of 1900 is the rare one of 1950."""
    rng, rows = np.random.default_rng(0), []
    for word, topics in (("mouse", (0, 1)), ("bank", (4, 5))):
        for year in [1900, 1950] * size:
            topic = topics[int((rng.random() < 0.7) == (year == 1950))]
            left, right = (corpora.sentence(rng, topic).lower()[:-1] for _ in range(2))
            rows.append((word, f"topic {topic}", year, left, word, right + "."))
    return pd.DataFrame(rows, columns=["word", "sense", "year", "left", "target", "right"])


def true_sense(sentence):
    return "device" if set(sentence.lower().strip(".").split()) & set(corpora.TOPICS[1]) else "animal"


def true_shares(study):
    uses = study.concordance("mouse", top=None)
    return ((uses["left"] + uses["right"]).map(true_sense) == "device").groupby(uses["period"]).mean().tolist()


@pytest.fixture
def own(reference, database, tmp_path):
    """A study that a test may change."""
    with driftgraph.Study(shutil.copytree(reference.folder.path, tmp_path / "senses")) as study:
        if database:
            study.push(database["neo4j"], move=True)
        yield study


def test_the_papers_features_are_two_words_a_side_with_zeros_past_the_sentence(tmp_path):
    corpus = encode(tmp_path, [(1900, "a b c d")])
    (tmp_path / "uses.csv").write_text(
        "word,sense,year,left,target,right\nx,1,1900,a b. C,x,unknown d a\nx,1,1900,a b.,X,. D\n"
    )
    uses = table_uses(read_usages([tmp_path / "uses.csv"]), corpus, Normalizer(Reading()))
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


def test_held_out_scores_match_refitting_without_each_label():
    rng = np.random.default_rng(0)
    x, eras, senses = rng.normal(size=(12, 5)), rng.integers(2, size=12), np.arange(12) % 3
    same = eras[:, None] == eras
    gram, tagger = x @ x.T * (1 + 0.5 * same) + 0.5 + 0.1 * same, Tagger([x], eras, senses, np.eye(2))
    for at in range(12):
        rest = np.delete(np.arange(12), at)
        refit = KernelRidge(alpha=0.3, kernel="precomputed").fit(gram[np.ix_(rest, rest)], np.eye(3)[senses[rest]])
        np.testing.assert_allclose(tagger.held_out[at], refit.predict(gram[[at]][:, rest])[0], atol=1e-8)


def test_a_shares_interval_is_wilsons_and_widens_when_documents_agree_within():
    from statsmodels.stats.proportion import proportion_confint

    chances, period = np.eye(2)[[0] * 30 + [1] * 70], np.zeros(100, int)
    apart, together = (shares(chances, period, np.arange(100) // size).iloc[0] for size in (1, 10))
    assert (apart["low"], apart["high"]) == pytest.approx(proportion_confint(30, 100, method="wilson"), abs=1e-4)
    assert (together["low"], together["high"]) == pytest.approx(proportion_confint(3, 10, method="wilson"), abs=1e-4)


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


def test_induction_finds_a_birth_and_says_when_there_is_one_sense(own):
    found = own.senses.induce(["mouse", "river"])
    assert found.query("word == 'river'")["sense"].unique().tolist() == ["one sense"]
    old, new = own.word("mouse")["senses"]
    assert (old["born"], old["died"], new["born"]) == (None, None, "1930-1939")
    assert set(new["context"].split(", ")) <= set(corpora.TOPICS[1])
    assert [share["share"] for share in new["shares"]] == pytest.approx(true_shares(own), abs=0.03)
    assert {true_sense(row.left + row.right) for row in own.concordance("mouse", sense="2").itertuples()} == {"device"}
    assert len(own.cypher("sense_shares", {"word": "mouse"})) == 12


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_the_labelling_loop_closes_and_labels_outlive_a_rebuild(own, corpus_file, tmp_path, cli, suffix):
    def label(name, judge):
        cli("senses", "export", own.folder.path, tmp_path / f"{name}{suffix}", "mouse", "--top", 24)
        table = read_usages([tmp_path / f"{name}{suffix}"]).drop(columns=["tokens", "year"])
        table["sense"] = [judge(at, f"{row.left} {row.right}") for at, row in table.iterrows()]
        write_table(table, tmp_path / f"{name}{suffix}")
        return table, pd.DataFrame(
            cli("senses", "tag", own.folder.path, tmp_path / f"{name}{suffix}", "--format", "json")
        )

    def disagreements():
        uses = own.reload().senses.uses("mouse").query("kind == 'tagged'")
        quotes = own.snapshot.corpus.sentences(uses["place"].to_numpy())
        return uses["labelled"].sum(), (
            uses["sense"].to_numpy() != (quotes["left"] + quotes["right"]).map(true_sense)
        ).sum()

    first, found = label("first", lambda _, text: true_sense(text))
    device = found.query("sense == 'device'")
    assert device["share"].tolist() == pytest.approx(true_shares(own), abs=0.03)
    assert ((device["low"] <= device["share"]) & (device["share"] < device["high"])).all()
    assert disagreements() == (24, 0)

    # One label is at odds with its context, and still stands.
    second, _ = label("second", lambda at, text: "" if at > 9 else true_sense(text) if at else "pet")
    assert not set(first["left"] + first["right"]) & set(second["left"] + second["right"])
    assert disagreements() == (34, 1)
    with pytest.raises(InputError, match="may hold labels"):
        own.senses.export(tmp_path / f"second{suffix}")
    assert own.senses.add_labels(tmp_path / f"first{suffix}") == {"new": 0, "changed": 0, "known": 24, "unlabelled": 0}

    driftgraph.run(own.folder.path, corpus_file, period=20, dimensions=16).close()
    assert len(labels.stored(own.folder)) == 34
    own.reload().senses.tag()
    assert disagreements() == (34, 1)
    assert len(own.cypher("sense_shares", {"word": "mouse"})) == 9


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory):
    """An untrained BERT: its vectors still depend on the context, and nothing is downloaded."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "mouse", "bank", *corpora.GRAMMAR, *np.ravel(corpora.TOPICS)]
    (folder / "vocab.txt").write_text("\n".join(words))
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.BertModel(
        transformers.BertConfig(vocab_size=len(words), initializer_range=0.1, **sizes)
    ).save_pretrained(folder)
    return str(folder)


def test_an_encoder_grades_change_evaluates_and_tags(tiny_encoder, reference, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    table = usages()
    table.to_csv(tmp_path / "all.csv")
    table[
        (table["sense"] == "topic 4")
        | (table["sense"] + table["year"].astype(str)).isin(["topic 01900", "topic 11950"])
    ].to_csv(tmp_path / "some.csv")
    graded = driftgraph.graded_change(tmp_path / "some.csv", 1930, tiny_encoder).set_index("word")
    assert graded["excess"]["mouse"] > 5 * abs(graded["excess"]["bank"])
    results = driftgraph.evaluate_senses(tmp_path / "all.csv", 1930, encoder=tiny_encoder).results
    assert (results.query("features == 'encoder'")["micro"] > 75).tolist() == [True] * 3
    with driftgraph.Study(shutil.copytree(reference.folder.path, tmp_path / "toy")) as study:
        study.senses.add_labels(tmp_path / "all.csv")
        new = study.senses.tag(encoder=tiny_encoder).query("sense == 'topic 1'")["share"].to_numpy()
        assert new[:3].max() + 0.2 < new[3:].min()

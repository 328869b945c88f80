"""Finished work is used again only where it would come out the same."""

import shutil

import corpora
import pytest
from studies import QUICK, answers, build, small_texts

import driftgraph
from driftgraph.declare import declared
from driftgraph.pipeline.stages.usage import UsageStage
from driftgraph.settings import Settings

FILES = {
    "spelling": "variant,standard\nriver,stream\n",
    "terms": f"term,note\nthe {corpora.TOPICS[0][0]},\n",
    "metadata": "file,title,genre\ntexts.csv,one title,one genre\n",
}
# Another value for every setting, with any other setting that it needs.
CHANGES = {
    "text_column": {"text_column": "other_text"},
    "date_column": {"date_column": "other_year"},
    "date_order": {"date_order": "dmy"},
    "date_origin": {"date_origin": "excel", "date_column": "days"},
    "all_dates": {"all_dates": True},
    "metadata": {"metadata": "metadata.csv"},
    "key_column": {"key_column": "file", "metadata": "metadata.csv"},
    "input_format": {"input_format": "csv"},
    "encoding": {"encoding": "latin-1"},
    "language": {"language": "tr"},
    "lemmatize": {"lemmatize": True, "language": "en"},
    "pos": {"pos": True, "language": "en"},
    "classes": {"classes": "noun,name", "pos": True, "language": "en"},
    "spelling": {"spelling": "spelling.csv"},
    "terms": {"terms": "terms.csv"},
    "where": {"where": "genre=news"},
    "period": {"period": 20},
    "breaks": {"breaks": 1930},
    "min_count": {"min_count": 3},
    "paper": {"paper": True},
    "cluster": {"cluster": "genre"},
    "within": {"within": "genre"},
    "seed": {"seed": 0},
    "model": {"model": "cbow"},
    "trainer": {"trainer": "gensim"},
    "dimensions": {"dimensions": 6},
    "window": {"window": 2},
    "epochs": {"epochs": 2},
    "pooled_start": {"pooled_start": True},
    "control": {"control": True},
    "max_words": {"max_words": 10},
}
# These two describe files of other kinds, and the second look has its own tests with a model.
ELSEWHERE = {"dates", "columns", "encoder", "encoder_words"}
FIRST = QUICK | {"seed": 1}


@pytest.fixture(autouse=True)
def few_senses(monkeypatch):
    """Those of 20 words would be a third of each build."""
    monkeypatch.setattr("driftgraph.pipeline.stages.senses.MOST_CHANGED", 2)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, texts = tmp_path_factory.mktemp("reuse"), small_texts()
    others = {"other_text": small_texts(1)["text"], "other_year": texts["year"] + 10}
    texts.assign(**others, days=(texts["year"] - 1900) * 365 + 100).to_csv(folder / "texts.csv", index=False)
    for name, content in FILES.items():
        (folder / f"{name}.csv").write_text(content)
    build(folder / "first", folder / "texts.csv", **FIRST)
    return folder


def test_every_setting_is_tried():
    assert {each.name for each in declared(Settings)} == set(CHANGES) | ELSEWHERE


@pytest.mark.parametrize("name", CHANGES)
def test_changing_a_setting_equals_a_fresh_build(folder, name, tmp_path, monkeypatch):
    monkeypatch.chdir(folder)
    changed = build(shutil.copytree("first", tmp_path / "changed"), add=True, **CHANGES[name])
    settings = FIRST | ({"period": None} if name == "breaks" else {}) | CHANGES[name]
    assert answers(changed) == answers(build(tmp_path / "fresh", folder / "texts.csv", **settings))


def test_paper_brings_its_recipe_and_a_new_period_keeps_the_rest(tmp_path, corpus_file):
    driftgraph.run(tmp_path / "s", corpus_file, dimensions=8, period="decade", seed=3, pooled_start=False).close()
    with driftgraph.run(tmp_path / "s", add=True, paper=True, period=30, seed=0) as study:
        settings = study.info()["settings"]
    assert [settings[name] for name in ("model", "min_count", "seed", "pooled_start")] == ["cbow", 100, 0, False]


def test_a_run_without_add_trains_a_pooled_space_of_its_own(tmp_path):
    more = small_texts(1, [1940])[:3]
    grown = build(build(tmp_path / "grown", small_texts()), small_texts(), more)
    assert answers(grown) == answers(build(tmp_path / "fresh", small_texts(), more))


def test_a_stage_of_a_new_version_is_made_again(folder, tmp_path, monkeypatch):
    study = shutil.copytree(folder / "first", tmp_path / "s")
    before = {stage.name for stage in (study / "stages").iterdir()}
    monkeypatch.setattr(UsageStage, "VERSION", UsageStage.VERSION + 1)
    new = {stage.name for stage in (build(study, add=True) / "stages").iterdir()} - before
    kinds = {name.partition("-")[0] for name in new}
    assert {"usage", "layers", "findings"} <= kinds and not kinds & {"corpus", "pooled", "period"}


def test_senses_outlive_new_terms(folder, tmp_path):
    with driftgraph.Study(shutil.copytree(folder / "first", tmp_path / "s")) as study:
        uses = study.senses.to_label("river", 12)
        uses.assign(sense=["one", "two"] * 6).to_csv(tmp_path / "labels.csv", index=False)
        study.senses.add_labels(tmp_path / "labels.csv")
        study.senses.tag()
        build(tmp_path / "s", add=True, terms=folder / "terms.csv")
        assert set(study.senses.shares("river").query("kind == 'tagged'")["sense"]) == {"one", "two"}

"""The methods paragraph says what was done to the study, and nothing else."""

from studies import build, small_texts

import driftgraph
from driftgraph.present.methods import methods


def test_it_tells_induced_senses_from_tagged_ones_and_counts_the_labels(tmp_path):
    with driftgraph.Study(build(tmp_path / "s", small_texts())) as study:
        study.senses.induce("mouse")
        induced = study.ask(methods, "1")
        study.senses.to_label("river", 12).assign(sense=["a", "b"] * 6).to_csv(tmp_path / "labels.csv", index=False)
        study.senses.add_labels(tmp_path / "labels.csv")
        study.senses.tag()
        build(tmp_path / "s", add=True, pooled_start=True)
        tagged = study.ask(methods, "1")
    assert "were induced" in induced and "tagged" not in induced and "starting from" not in induced
    assert "“river” were tagged by a classifier trained on 12 labelled uses" in tagged and "starting from" in tagged
    assert "A word's score" in induced and "is called changed if" in induced and str(tmp_path) not in tagged

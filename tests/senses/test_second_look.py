import shutil
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from sense_examples import planted, true_shares
from studies import answers, build, small_texts

import driftgraph
from driftgraph.analytics.change.categories import OVERRULED
from driftgraph.analytics.change.estimation.sampling import varied
from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.errors import InputError, StudyError
from driftgraph.pipeline.stages import second_look as stage
from driftgraph.senses.encoder_sample import EncoderSample
from driftgraph.senses.induction import induce
from driftgraph.senses.second_look import Ordinary, refined

CASES = {
    # kind, verdict, score, excess, distance
    "overrated": ("sense", "changed", 9, 0.0, 0.5),
    "polysemous": ("topic", "drifting", 5, 0.0, 0.7),
    "overlooked": ("topic", "drifting", 2, 0.15, 0.7),
    "thin": ("topic", "too-little-data", 1, 0.1, 0.7),
    "unmoved": (None, "stable", 0.5, 0.2, 0.9),
    "slogan": ("phrase", "drifting", 0.4, 0.2, 0.9),
    "overruled": ("topic", "drifting", 0.3, 0.2, 0.9),
}


def test_only_words_that_moved_rise_and_only_significant_ones_are_called_changed():
    table = pd.DataFrame(CASES.values(), list(CASES), ["kind", "verdict", "score", "excess", "distance"])
    changes = table[["kind", "verdict", "score"]].astype({"score": float})
    changes = changes.assign(
        shape="abrupt", shift=3.0, q=0.01, degree=np.linspace(0.6, 0.4, 7), because="so; also “x y”"
    )
    changes = changes.assign(degree_low=changes["degree"] - 0.1, degree_high=changes["degree"] + 0.1)
    changes.loc["overruled", "because"] = OVERRULED
    grades = table.assign(
        excess_error=0.01, degree=table["distance"], low=table["distance"] - 0.1, high=table["distance"] + 0.1
    )
    found = refined(changes, grades, Ordinary(0.01, 0.5))
    assert found["kind"].fillna("").tolist() == ["topic", "topic", "sense", "sense", "", "phrase", "topic"]
    assert found.index[found["verdict"] == "changed"].tolist() == ["overlooked"]
    assert found["score"][["overlooked", "thin", "unmoved", "slogan", "overruled"]].tolist() == [9, 5, 0.5, 0.4, 0.3]
    assert found["because"]["thin"].endswith("0.10 apart, and those of ordinary words 0.01; also “x y”")
    assert found["q"].equals(changes["q"])
    assert found["degree"].mean() == pytest.approx(0.5)
    assert found["degree"]["overlooked"] > found["degree"]["overrated"]
    assert ((found["degree_low"] < found["degree"]) & (found["degree"] < found["degree_high"])).all()


def test_a_draw_takes_each_unit_in_turn_favors_free_uses_and_holds_any_smaller_draw():
    places, unit = np.arange(3000), np.minimum(np.arange(3000) // 30, 19)
    weight = np.where(places % 2, 1, 0.05)
    few, many = (varied(places, weight, unit, count, 0) for count in (20, 100))
    assert np.bincount(unit[many]).tolist() == [5] * 20
    assert set(few) < set(many)
    assert (many % 2).mean() > 0.85


@pytest.mark.parametrize("encoder_agrees", [False, True])
def test_the_encoder_decides_whether_a_cut_parts_senses_and_the_other_uses_follow(encoder_agrees):
    rng = np.random.default_rng(0)
    x, period, document, second = planted(rng, [0, 0, 0, 0.5, 0.7, 0.9])
    x[:, 3] += 8 * encoder_agrees  # contexts so alike that, alone, they would be one sense
    read = np.arange(0, len(x), 12)
    vectors = unit_rows(
        rng.normal(size=(len(read), 200)) + 1 + encoder_agrees * np.outer(second[read], rng.normal(size=200))
    )
    inventory = induce(x, period, document, EncoderSample.of(read, vectors, 0.025))
    assert (len(induce(x, period, document).splits), len(inventory.splits)) == (not encoder_agrees, encoder_agrees)
    if encoder_agrees:
        assert abs(np.corrcoef(inventory.probabilities(x).argmax(axis=1), second)[0, 1]) > 0.9


def test_a_study_gets_a_second_look_keeps_it_without_the_model_and_can_undo_it(
    reference, tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr(stage, "ROUNDS", ((5, 8), (3, 40)))
    monkeypatch.setattr(stage, "CONTROLS", 8)
    model, before = shutil.copytree(tiny_encoder, tmp_path / "tiny"), reference.changes(None).set_index("word")
    with driftgraph.Study(shutil.copytree(reference.folder.path, tmp_path / "toy")) as study:
        with pytest.raises(InputError, match="no such folder"):
            study.analyze(encoder=str(tmp_path / "lacking"))
        study.analyze(encoder=str(model), encoder_words=["River", "absent"])
        after = study.changes(None).set_index("word")
        assert (after.index[0], *after[["kind", "verdict"]].iloc[0]) == ("mouse", "sense", "changed")
        assert after["verdict"].tolist().count("changed") == 1
        assert after["q"].equals(before["q"][after.index])
        assert after["degree"]["mouse"] > after["degree_high"]["river"]
        assert after["score"]["river"] == before["score"]["river"]
        looked = study.cypher("MATCH (w:Word) WHERE w.second_look = 'tiny' RETURN w.text AS word")["word"]
        assert {"mouse", "river"} <= set(looked) == set(after["second_look"].dropna().index)
        assert len(looked) <= 6
        _, new = study.senses.describe("mouse")
        assert (new["born"], new["encoder"]) == ("1930-1939", "tiny")
        assert [share["share"] for share in new["shares"]] == pytest.approx(true_shares(study), abs=0.03)

        study.groups("genre", "news", "letter")
        compared = study.snapshot.stages["groups"]
        driftgraph.run(study.folder.path, add=True).close()
        assert study.folder.require_manifest().stages["groups"] == compared

        shutil.rmtree(model)
        study.senses.induce("radar")
        assert study.changes(None).set_index("word").equals(after)
        study.analyze(encoder="none")
        assert study.changes(None).equals(reference.changes(None))
        study.undo()
        assert study.changes(None).set_index("word").equals(after)


def test_a_second_look_that_fails_or_is_stopped_leaves_the_first(small_original, tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(stage, "ROUNDS", ((5, 8),))
    monkeypatch.setattr(stage, "CONTROLS", 8)
    (shutil.copytree(tiny_encoder, tmp_path / "cut") / "model.safetensors").write_text("cut off")
    with pytest.raises(StudyError, match=r"weights are damaged.*has its first look.*driftgraph analyze"):
        build(tmp_path / "failed", small_texts(), encoder=tmp_path / "cut")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(stage.SecondLookStage, "make", Mock(side_effect=KeyboardInterrupt))
        build(tmp_path / "stopped", small_texts(), encoder=tiny_encoder)
    assert answers(tmp_path / "failed") == answers(tmp_path / "stopped") == answers(small_original)
    with driftgraph.Study(build(tmp_path / "stopped", small_texts(), encoder=tiny_encoder)) as resumed:
        assert resumed.changes(1)["second_look"].notna().all()

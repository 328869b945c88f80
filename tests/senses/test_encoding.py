import json
import shutil
import subprocess
import sys
from pathlib import Path

import diskcache
import numpy as np
import pandas as pd
import pytest
from encoders import WORDS, save_bert
from sense_examples import usages

import driftgraph
from driftgraph.errors import InputError
from driftgraph.senses.encoding import encoder as encoding
from driftgraph.senses.encoding.encoder import Encoder
from driftgraph.senses.encoding.passages import REACH, PartCutter, passages
from driftgraph.senses.graded import grade


def literal(folder, text, layers, pieces):
    import torch
    import transformers

    ids = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")["input_ids"]
    with torch.inference_mode():
        states = transformers.AutoModel.from_pretrained(folder).eval()(ids, output_hidden_states=True).hidden_states
    return np.mean([states[layer][0, pieces].numpy() for layer in layers], axis=(0, 1))


def rows(*uses):
    return pd.DataFrame(uses, columns=["left", "target", "right"])


@pytest.mark.parametrize(("kind", "runtime"), [("bert", "onnx"), ("xlm-roberta", "onnx"), ("electra", "cpu")])
def test_vectors_are_those_of_the_models_own_code(make_encoder, kind, runtime, monkeypatch):
    monkeypatch.setattr("driftgraph.senses.encoding.torch_model.gpu", lambda _: None)
    encoder = Encoder(folder := make_encoder(kind, num_hidden_layers=6))
    found = encoder.encode(rows(("The river of", "banks", "and the mouse."), ("", "Mouse", ".")))
    expected = [
        literal(folder, "The river of banks and the mouse.", (4, 5), [4, 5]),
        literal(folder, "Mouse.", (4, 5), [1]),
    ]
    assert encoder.runtime == runtime
    np.testing.assert_allclose(found, expected, atol=0.1)


def test_a_model_with_marks_gets_them_and_pools_the_sentence(make_encoder):
    folder = make_encoder(added=["<t>", "</t>"], num_hidden_layers=6)
    found = Encoder(folder).encode(rows(("The river of", "banks", "and the mouse.")))
    expected = literal(folder, "The river of <t> banks </t> and the mouse.", [6], slice(None))
    np.testing.assert_allclose(found[0], expected, atol=0.1)


@pytest.mark.slow
def test_a_tokenizer_without_offsets_gives_the_same_vectors(tiny_encoder, tmp_path):
    folder = Path(shutil.copytree(tiny_encoder, tmp_path / "japanese"))
    (folder / "vocab.txt").write_text("\n".join(json.loads((folder / "tokenizer.json").read_text())["model"]["vocab"]))
    (folder / "tokenizer.json").unlink()
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "BertJapaneseTokenizer", "do_lower_case": true}')
    encoder = Encoder(str(folder))
    np.testing.assert_allclose(encoder.encode(usages(3)), Encoder(tiny_encoder).encode(usages(3)), atol=0.1)
    assert isinstance(encoder._cutter, PartCutter)


def test_near_uses_share_a_passage_and_far_ones_get_their_own_window(tiny_encoder):
    cutter, gap = Encoder(tiny_encoder)._cutter, " the" * 45 + " "
    table = rows(
        ("", "mouse", f" of banks{gap}river"),
        ("mouse of ", "banks", f"{gap}river"),
        (f"mouse of banks{gap}", "river", ""),
    )
    shared, alone = passages(table, cutter)
    assert [list(shared.ids[slice(*span)]) for span in shared.spans] == [cutter.ids("mouse"), cutter.ids("banks")]
    assert (alone.rows, list(alone.ids)) == (
        (2,),
        cutter.opening + cutter.ids("the " * REACH + "river") + cutter.closing,
    )


def test_odd_uses_still_get_a_vector(tiny_encoder):
    odd = rows(("", "\u200b", ""), ("the " * 5000, "bank " * 500, " of" * 5000), ("空の", "月", "が"), ("the", "", ""))
    assert np.isfinite(Encoder(tiny_encoder).encode(odd)).all()


def test_an_interrupted_pass_resumes_and_gives_the_same_vectors(tiny_encoder, monkeypatch, tmp_path):
    table, pooled, read = usages(), encoding._pooled, []

    def counting(network, batch):
        read.append(len(batch))
        if len(read) == 3:
            raise KeyboardInterrupt
        return pooled(network, batch)

    monkeypatch.setenv("DRIFTGRAPH_THREADS", "1")
    monkeypatch.setattr(encoding, "_pooled", counting)
    with pytest.raises(KeyboardInterrupt):
        Encoder(tiny_encoder).encode(table)
    done, calls = sum(read[:2]), len(read)
    resumed = Encoder(tiny_encoder).encode(table)
    assert sum(read[calls:]) == len(table) - done
    shutil.rmtree(tmp_path / "cache")
    monkeypatch.setenv("DRIFTGRAPH_THREADS", "3")
    assert (Encoder(tiny_encoder).encode(table[::-3]) == resumed[::-3]).all()


def test_a_retrained_folder_gives_new_vectors(tmp_path):
    first, second = (Encoder(save_bert(tmp_path / "model", seed)).encode(usages(2)) for seed in (0, 1))
    assert np.abs(first - second).mean() > 0.5


def test_the_cache_stays_within_its_limit(tiny_encoder, monkeypatch, tmp_path):
    monkeypatch.setattr(encoding, "CACHE_BYTES", 100_000)
    assert Encoder(tiny_encoder).encode(usages(400)).any(axis=1).all()
    with diskcache.Cache(tmp_path / "cache") as cache:
        assert cache.volume() < 120_000


def test_a_bad_model_is_named_with_the_remedy(tiny_encoder, tmp_path):
    (Path(shutil.copytree(tiny_encoder, tmp_path / "damaged")) / "model.safetensors").write_text("cut off")
    for folder in (tmp_path / "missing", tmp_path, tmp_path / "damaged"):
        with pytest.raises(InputError, match=r"cannot be loaded .* or its folder"):
            Encoder(str(folder)).encode(usages(1))


def without_positions(weights):
    return {name: each for name, each in weights.items() if "position" not in name}


def with_a_gate(weights):
    return weights | {"encoder.layer.0.mlp.gate.weight": np.ones((2, 2))}


def test_a_model_with_positions_of_its_own_is_refused_before_any_work(tmp_path):
    """As jina-embeddings-v2, which calls itself a BERT."""
    with pytest.raises(InputError, match="does not fit its model type, bert: its positions are alibi"):
        Encoder(save_bert(tmp_path / "model", altered=without_positions, position_embedding_type="alibi"))


@pytest.mark.parametrize(
    "misfit",
    [
        {"altered": without_positions},
        {"altered": with_a_gate},
        *(  # another activation makes PyTorch run it
            pytest.param({"hidden_act": "relu", **misfit}, marks=pytest.mark.slow)
            for misfit in ({"altered": without_positions}, {"altered": with_a_gate}, {"intermediate_size": 32})
        ),
    ],
)
def test_weights_that_do_not_fit_the_model_type_are_refused_and_nothing_is_cached(tmp_path, misfit):
    with pytest.raises(InputError, match="fit its model type"):
        Encoder(save_bert(tmp_path / "model", **misfit)).encode(usages(2))
    with diskcache.Cache(tmp_path / "cache") as cache:
        assert len(cache) == 0


def scaled(name, factor):
    return lambda weights: weights | {name: factor * weights[name]}


def test_vectors_too_large_for_half_precision_are_kept_whole(tmp_path):
    huge = Encoder(save_bert(tmp_path / "model", altered=scaled("encoder.layer.1.output.LayerNorm.weight", 1e6)))
    fresh, cached = huge.encode(usages(3)), huge.encode(usages(3))
    assert np.isfinite(fresh).all() and np.abs(fresh).max() > 65_504 and (fresh == cached).all()


@pytest.mark.slow
def test_what_overflows_in_half_precision_is_read_again_in_full(tmp_path, monkeypatch):
    import torch

    def encoded(precision):
        monkeypatch.setattr("driftgraph.senses.encoding.torch_model._quickest_type", lambda *_: precision)
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        return Encoder(folder).encode(usages(3))

    overflowing = scaled("encoder.layer.0.intermediate.dense.weight", 1e5)
    folder = save_bert(tmp_path / "model", altered=overflowing, hidden_act="relu")
    np.testing.assert_allclose(encoded(torch.float16), encoded(torch.float32), atol=0.01, equal_nan=False)


def test_one_vector_that_is_no_number_is_an_error_and_spoils_no_other(tmp_path):
    def damaged(weights):
        weights["embeddings.word_embeddings.weight"][WORDS.index("bank")] = np.nan
        return weights

    encoder = Encoder(save_bert(tmp_path / "model", altered=damaged))
    for _ in range(2):  # the second time from the cache, if it had been kept
        with pytest.raises(InputError, match="no numbers"):
            encoder.encode(rows(("The", "mouse", "."), ("The river", "bank", ".")))
    assert np.isfinite(encoder.encode(rows(("The", "mouse", ".")))).all()


@pytest.mark.parametrize(("kind", "lacking"), [("bert", "transformers"), ("electra", "onnxruntime")])
def test_a_command_needs_only_one_runtime_and_ends_quietly(make_encoder, tmp_path, kind, lacking):
    usages(5).to_csv(tmp_path / "uses.csv")
    script = f"""
import sys, platformdirs
sys.modules[{lacking!r}] = None
platformdirs.user_cache_dir = lambda _: "cache"
from driftgraph.senses.encoding import torch_model
torch_model.gpu = lambda _: None
from driftgraph.cli import main
main()"""
    command = [
        "senses",
        "change",
        "uses.csv",
        "--boundary",
        "1930",
        "--encoder",
        make_encoder(kind),
        "--format",
        "json",
    ]
    done = subprocess.run([sys.executable, "-c", script, *command], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)) == 2
    assert all(line.startswith("Encoding") for line in done.stderr.splitlines())


def test_the_grade_is_made_of_pairs_from_different_units():
    rng = np.random.default_rng(0)
    x, later, unit = rng.normal(size=(30, 4)), np.arange(30) >= 12, rng.integers(9, size=30)
    x /= np.linalg.norm(x, axis=1, keepdims=True)

    def mean(one, other):
        return np.mean(
            [1 - x[i] @ x[j] for i in np.flatnonzero(one) for j in np.flatnonzero(other) if unit[i] != unit[j]]
        )

    found, excess = grade(x, later, unit, 0), mean(~later, later) - (mean(later, later) + mean(~later, ~later)) / 2
    assert (found.excess, found.degree) == pytest.approx((excess, mean(~later, later) + excess / 2))
    assert found.low < found.degree < found.high


def test_an_encoder_grades_change_evaluates_and_tags(tiny_encoder, reference, tmp_path):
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

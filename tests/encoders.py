"""A small BERT with random weights, made without PyTorch. Its vectors still depend on the context."""

import json

import corpora
import numpy as np
from safetensors.numpy import save_file
from tokenizers.implementations import BertWordPieceTokenizer

MARKS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
WORDS = [*MARKS, ".", "mouse", "bank", "river", "##s", *corpora.GRAMMAR, *map(str, np.ravel(corpora.TOPICS))]
WIDTH, DEPTH = 64, 2
_MATRICES = ("self.query", "self.key", "self.value", "output.dense")


def _weights(rng):
    def drawn(*shape):
        return 0.1 * rng.normal(size=shape)

    weights = {
        "embeddings.word_embeddings.weight": drawn(len(WORDS), WIDTH),
        "embeddings.position_embeddings.weight": np.zeros((512, WIDTH)),  # untrained ones would drown the context
        "embeddings.token_type_embeddings.weight": drawn(2, WIDTH),
    }
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{number}" for number in range(DEPTH)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        for name in (*(f"attention.{each}" for each in _MATRICES), "intermediate.dense", "output.dense"):
            weights |= {f"{layer}.{name}.weight": drawn(WIDTH, WIDTH), f"{layer}.{name}.bias": drawn(WIDTH)}
    for name in norms:
        weights |= {f"{name}.LayerNorm.weight": 1 + drawn(WIDTH), f"{name}.LayerNorm.bias": drawn(WIDTH)}
    return weights


def save_bert(folder, seed=0, altered=lambda weights: weights, **config):
    folder.mkdir(exist_ok=True)
    BertWordPieceTokenizer({word: at for at, word in enumerate(WORDS)}).save(str(folder / "tokenizer.json"))
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": DEPTH, "num_attention_heads": 2, "intermediate_size": WIDTH}
    (folder / "config.json").write_text(json.dumps({"model_type": "bert", "vocab_size": len(WORDS)} | sizes | config))
    weights = altered(_weights(np.random.default_rng(seed)))
    save_file({name: each.astype(np.float32) for name, each in weights.items()}, folder / "model.safetensors")
    return str(folder)

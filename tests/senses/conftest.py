import sys

import corpora
import numpy as np
import pytest

WORDS = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "[MASK]",
    ".",
    "mouse",
    "bank",
    "river",
    "##s",
    *corpora.GRAMMAR,
    *np.ravel(corpora.TOPICS),
]


@pytest.fixture(autouse=True)
def vector_cache(tmp_path, monkeypatch):
    """No test reads or fills the user's own."""
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda _: str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    """An untrained model: its vectors still depend on the context, and nothing is downloaded."""
    sys.modules.setdefault("triton", None)  # as the encoder does
    import torch
    import transformers

    def make(kind="bert", added=(), seed=0, folder=None, orderless=False, **config):
        folder, words = folder or tmp_path_factory.mktemp("encoder"), [str(word) for word in WORDS]
        tokenizer = transformers.BertTokenizer({word: at for at, word in enumerate(words)})
        tokenizer.add_tokens(list(added))
        tokenizer.save_pretrained(folder)
        torch.manual_seed(seed)
        sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=len(tokenizer), pad_token_id=0, initializer_range=0.1, **sizes | config
        )
        model = transformers.AutoModelForMaskedLM.from_config(config)
        for name, weights in model.named_parameters():  # at 0 and 1, they could be left out unnoticed
            if "bias" in name or "LayerNorm" in name:
                weights.data += 0.1 * torch.randn_like(weights)
        if orderless:  # untrained positions would drown the context
            model.base_model.embeddings.position_embeddings.weight.data.zero_()
        model.save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def tiny_encoder(make_encoder):
    return make_encoder(orderless=True)

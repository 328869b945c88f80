import sys

import pytest
from encoders import WORDS, save_bert


@pytest.fixture(autouse=True)
def vector_cache(tmp_path, monkeypatch):
    """No test reads or fills the user's own."""
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda _: str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    """An untrained model of any kind, as `transformers` itself saves it."""
    sys.modules.setdefault("triton", None)  # as the encoder does
    import torch
    import transformers

    def make(kind="bert", added=(), **config):
        folder = tmp_path_factory.mktemp("encoder")
        tokenizer = transformers.BertTokenizer({word: at for at, word in enumerate(WORDS)})
        tokenizer.add_tokens(list(added))
        tokenizer.save_pretrained(folder)
        torch.manual_seed(0)
        sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=len(tokenizer), pad_token_id=0, initializer_range=0.1, **sizes | config
        )
        model = transformers.AutoModelForMaskedLM.from_config(config)
        for name, weights in model.named_parameters():  # at 0 and 1, they could be left out unnoticed
            if "bias" in name or "LayerNorm" in name:
                weights.data += 0.1 * torch.randn_like(weights)
        model.save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return save_bert(tmp_path_factory.mktemp("encoder"))

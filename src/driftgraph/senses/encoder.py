"""A contextual encoder's vector for each use. Needs the extra "encoder"."""

import hashlib
from typing import Any

import numpy as np
import pandas as pd

from driftgraph.analytics.geometry import unit_rows
from driftgraph.errors import InputError
from driftgraph.ingest.formats.tokens import space_before
from driftgraph.ingest.languages import import_extra
from driftgraph.parallel import cores, slices
from driftgraph.progress import stage

ENGLISH, MULTILINGUAL = "google-bert/bert-base-uncased", "google-bert/bert-base-multilingual-cased"
_REACH = 160  # characters on each side, about 30 words
_BATCH = 32

Span = tuple[str, int, int]


def _default_model(usages: pd.DataFrame, language: str | None) -> str:
    is_english = language == "en" if language else (usages["left"] + usages["right"]).str.contains(" the ").mean() > 0.3
    return ENGLISH if is_english else MULTILINGUAL


def _span(left: str, target: str, right: str) -> Span:
    gap = space_before(target)
    left = (left[-_REACH:].strip() + gap).lstrip()
    return left + target + (gap if right[:1].isalnum() else "") + right[:_REACH], len(left), len(left) + len(target)


def _load(name: str) -> tuple[Any, Any, Any, int]:
    """torch, the tokenizer, the model without its top sixth, and the first of the layers that are used."""
    torch, transformers = (import_extra(module, "encoder", "--encoder") for module in ("torch", "transformers"))
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(cores())
    # Where the processor has half precision, it is several times as fast.
    dtype = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        first_layer = config.num_hidden_layers // 2 + 1
        config.num_hidden_layers = max(config.num_hidden_layers * 5 // 6, first_layer)
        model = transformers.AutoModel.from_pretrained(name, config=config, dtype=dtype, trust_remote_code=False)
        return (
            torch,
            transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False),
            model.eval(),
            first_layer,
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"The encoder {name} cannot be loaded ({str(error).splitlines()[0]}). "
            "Give a model's name on Hugging Face, or its folder."
        ) from error


def _encode(name: str, spans: dict[str, Span], cache: Any) -> None:
    """Store the means over the word's own pieces and over its whole context, from the upper middle layers."""
    torch, tokenizer, model, first_layer = _load(name)
    keys = sorted(spans, key=lambda key: len(spans[key][0]))
    with stage(f"Encoding {len(keys):,} uses", len(keys)) as advance, torch.inference_mode():
        for part in slices(len(keys), _BATCH):
            texts, firsts, ends = zip(*(spans[key] for key in keys[part]), strict=True)
            pieces = tokenizer(
                list(texts), padding=True, truncation=True, return_offsets_mapping=True, return_tensors="pt"
            )
            starts, stops = pieces.pop("offset_mapping").numpy().transpose(2, 0, 1)
            layers = model(**pieces, output_hidden_states=True).hidden_states
            states = torch.stack(layers[first_layer:]).float().mean(0).numpy()
            own = (stops > np.array(firsts)[:, None]) & (starts < np.array(ends)[:, None])
            masks = np.stack([own, stops > starts], axis=1)
            for key, means in zip(keys[part], masks @ states / masks.sum(axis=2, keepdims=True).clip(1), strict=True):
                cache[key] = means.astype("<f4").tobytes()
            advance(len(texts))


def encode(usages: pd.DataFrame, name: str, language: str | None) -> np.ndarray:
    """Unit vectors, once the direction that all of an encoder's vectors share is taken off. They are cached."""
    diskcache, platformdirs = (import_extra(module, "encoder", "--encoder") for module in ("diskcache", "platformdirs"))
    name = _default_model(usages, language) if name == "default" else name
    spans = list(map(_span, usages["left"], usages["target"], usages["right"]))
    keys = [hashlib.sha256(repr((name, span)).encode()).hexdigest() for span in spans]
    with diskcache.Cache(platformdirs.user_cache_dir("driftgraph"), eviction_policy="none") as cache:
        if missing := {key: span for key, span in zip(keys, spans, strict=True) if key not in cache}:
            _encode(name, missing, cache)
        means = np.stack([np.frombuffer(cache[key], "<f4").reshape(2, -1) for key in keys])
    # The contexts count as one more word, so that a single word is not centered on itself alone.
    words = usages["word"].nunique()
    return unit_rows(means[:, 0] - np.average(means.mean(axis=0), axis=0, weights=[words, 1]).astype(np.float32))

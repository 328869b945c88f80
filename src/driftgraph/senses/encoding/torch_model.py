"""Any encoder that `transformers` can load, on a GPU where there is one."""

import platform
import shutil
import sys
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np

from driftgraph.errors import InputError
from driftgraph.ingest.extras import import_extra
from driftgraph.senses.encoding.models import Model, misfit, refuse_surplus, unusable
from driftgraph.senses.encoding.passages import Cutter, OffsetCutter, PartCutter


def _library(module: str, model: Model) -> Any:
    if (sys.platform, platform.machine()) == ("darwin", "x86_64") and not find_spec(module):
        raise InputError(
            f"The encoder {model.name} needs PyTorch, which is no longer made for Intel Macs. "
            "Choose the default, or another BERT or RoBERTa that has model.safetensors and tokenizer.json."
        )
    if "torch" not in sys.modules:
        # Only compiled models need Triton, and once imported it prints pages of warnings when Python exits.
        sys.modules.setdefault("triton", None)  # type: ignore[arg-type]
    return import_extra(module, "encoder", f"The encoder {model.name}")


def gpu(model: Model) -> str | None:
    """PyTorch takes seconds to import, so it is asked only on a machine that may have a GPU."""
    if not find_spec("torch") or not (sys.platform == "darwin" or shutil.which("nvidia-smi")):
        return None
    torch = _library("torch", model)
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else None


def _pretrained(kind: str, model: Model, **options: object) -> Any:
    transformers = _library("transformers", model)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    source, revision = (model.name, model.version) if model.on_hub else (model.folder, None)
    try:
        return getattr(transformers, kind).from_pretrained(
            source, revision=revision, trust_remote_code=False, **options
        )
    except (OSError, ValueError, ImportError) as error:  # the last names a package that a tokenizer needs
        raise unusable(model.name, error) from error


def cutter_of(model: Model) -> Cutter:
    tokenizer = _pretrained("AutoTokenizer", model)
    return OffsetCutter(tokenizer.backend_tokenizer) if tokenizer.is_fast else PartCutter(tokenizer.encode)


def _check_weights(model: Model, loading: dict[str, Any], depth: int) -> None:
    """`transformers` fills what a checkpoint lacks with random numbers, and passes over what it has no place for."""
    absent = {*loading["missing_keys"], *(name for name, *_ in loading["mismatched_keys"])}
    if lacking := sorted(name for name in absent if "pooler" not in name):  # that is never used
        raise misfit(model, f"it lacks {len(lacking)} of that type's weights, such as {lacking[0]}")
    refuse_surplus(model, loading["unexpected_keys"], depth)


def _quickest_type(torch: Any, device: str) -> Any:
    """Where the processor has half precision, it is several times as fast."""
    if device != "cpu":
        return torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


class TorchModel:
    """As `OnnxBert`."""

    def __init__(self, model: Model, layers: range, device: str) -> None:
        self._torch, self._layers, self._device = _library("torch", model), layers, device
        self._torch.set_num_threads(1)
        self._source = model
        self._model = self._loaded(_quickest_type(self._torch, device))

    def _loaded(self, dtype: Any) -> Any:
        config = _pretrained("AutoConfig", self._source)
        config.num_hidden_layers = self._layers[-1]
        network, loading = _pretrained(
            "AutoModel",
            self._source,
            config=config,
            dtype=dtype,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
        )
        _check_weights(self._source, loading, self._layers[-1])
        return network.to(self._device).eval()

    @cached_property
    def _precise_model(self) -> Any:
        return self._loaded(self._torch.float32)

    def __call__(self, ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Half precision overflows at 65,504, which some models reach. Those passages are read again in full."""
        states = self._states(self._model, ids, wanted)
        overflowed = ~np.isfinite(states).all(axis=(1, 2))
        if overflowed.any() and self._model.dtype == self._torch.float16:
            states[overflowed] = self._states(self._precise_model, ids[overflowed], wanted[overflowed])
        return states

    def _states(self, network: Any, ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        torch = self._torch
        with torch.inference_mode():
            pieces, rows = torch.tensor(ids, device=self._device), torch.arange(len(ids), device=self._device)[:, None]
            states = network(pieces, attention_mask=torch.ones_like(pieces), output_hidden_states=True).hidden_states
            own = [states[layer][rows, torch.tensor(wanted, device=self._device)].float() for layer in self._layers]
            return torch.stack(own).mean(0).cpu().numpy()

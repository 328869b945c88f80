"""Any encoder that `transformers` can load, on a GPU where there is one."""

import shutil
import sys
from importlib.util import find_spec
from typing import Any

import numpy as np

from driftgraph.ingest.languages import import_extra
from driftgraph.senses.encoding.models import Model, unusable
from driftgraph.senses.encoding.passages import Cutter, OffsetCutter, PartCutter


def _library(module: str, model: Model) -> Any:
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


class TorchModel:
    """As `OnnxBert`."""

    def __init__(self, model: Model, layers: range, device: str) -> None:
        self._torch, self._layers, self._device = _library("torch", model), layers, device
        self._torch.set_num_threads(1)
        if device != "cpu":
            dtype = self._torch.float16
        else:  # where the processor has half precision, it is several times as fast
            dtype = (
                self._torch.bfloat16 if self._torch.cpu.get_capabilities().get("avx512_bf16") else self._torch.float32
            )
        config = _pretrained("AutoConfig", model)
        config.num_hidden_layers = layers[-1]
        self._model = _pretrained("AutoModel", model, config=config, dtype=dtype).to(device).eval()

    def __call__(self, ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        torch = self._torch
        with torch.inference_mode():
            pieces, rows = torch.tensor(ids, device=self._device), torch.arange(len(ids), device=self._device)[:, None]
            states = self._model(
                pieces, attention_mask=torch.ones_like(pieces), output_hidden_states=True
            ).hidden_states
            own = [states[layer][rows, torch.tensor(wanted, device=self._device)].float() for layer in self._layers]
            return torch.stack(own).mean(0).cpu().numpy()

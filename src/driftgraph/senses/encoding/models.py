"""Finding an encoder, on Hugging Face or in a folder, and what follows from its configuration."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from driftgraph.errors import InputError
from driftgraph.ingest.extras import import_extra

DEFAULT, ENGLISH = "FacebookAI/xlm-roberta-base", "google-bert/bert-base-uncased"
MARKS = ("<t>", "</t>")
SAFETENSORS, TOKENIZER = "model.safetensors", "tokenizer.json"
_WEIGHTS = (SAFETENSORS, "pytorch_model.bin")
_PLAIN_BERTS = ("bert", "roberta", "xlm-roberta", "camembert")
_LAYER = re.compile(r"\blayers?\.(\d+)\.")
_MODEL_FILES = (".json", ".txt", ".model", ".bin", ".safetensors")


def lite_library(module: str) -> Any:
    return import_extra(module, "encoder-lite", "--encoder")


def unusable(name: str, cause: object) -> InputError:
    return InputError(
        f"The encoder {name} cannot be loaded ({str(cause).strip().partition(chr(10))[0]}). "
        "Give an encoder's name on Hugging Face, which needs the internet once, or its folder."
    )


@dataclass(frozen=True)
class Model:
    """`folder` has the model's config.json. If it is from Hugging Face, other files come when `file` asks for them."""

    name: str
    folder: Path
    on_hub: bool

    @property
    def title(self) -> str:
        """Its name for results, which hold no local path."""
        return self.name if self.on_hub else self.folder.resolve().name

    @cached_property
    def config(self) -> dict[str, Any]:
        try:
            return json.loads((self.folder / "config.json").read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise unusable(self.name, error) from error

    @cached_property
    def version(self) -> str:
        """The commit on Hugging Face, or a digest of the folder's files. A retrained model has another."""
        if self.on_hub:
            return self.folder.name
        whole = hashlib.sha256()
        for file in sorted(each for each in self.folder.iterdir() if each.suffix in _MODEL_FILES):
            with file.open("rb") as opened:
                whole.update(file.name.encode() + hashlib.file_digest(opened, "sha256").digest())
        return whole.hexdigest()

    def _size_to_download(self, file: str) -> int | None:
        """0 for a file that is here, and None for one that the model lacks or that cannot be reached."""
        if (self.folder / file).exists():
            return 0
        if not self.on_hub:
            return None
        hub = lite_library("huggingface_hub")
        try:
            return hub.get_hf_file_metadata(hub.hf_hub_url(self.name, file, revision=self.version)).size
        except Exception:  # each HTTP library has errors of its own; the download that follows reports the cause
            return None

    @cached_property
    def downloads(self) -> dict[str, int]:
        """The weights and the tokenizer, as far as the model has them, with the bytes still to be fetched."""
        weights = [file for file in _WEIGHTS if (self.folder / file).exists()] or _WEIGHTS
        sizes = {file: size for file in (*weights, TOKENIZER) if (size := self._size_to_download(file)) is not None}
        return {file: size for file, size in sizes.items() if file != _WEIGHTS[1] or SAFETENSORS not in sizes}

    def file(self, file: str) -> Path:
        return self.folder / file if (self.folder / file).exists() else _download(self.name, file, self.version)

    @property
    def is_plain_bert(self) -> bool:
        """Whether `onnx_bert` can run it."""
        return (
            self.config.get("model_type") in _PLAIN_BERTS
            and self.config.get("hidden_act", "gelu") == "gelu"
            and not self.config.get("is_decoder")
            and self.downloads.keys() == {SAFETENSORS, TOKENIZER}
        )

    def check(self) -> None:
        """Refuse what the configuration alone shows to be no encoder that can be run here."""
        if self.config.get("is_encoder_decoder"):
            raise unusable(self.name, "it has a decoder")
        positions = self.config.get("position_embedding_type", "absolute")
        if self.config.get("model_type") in _PLAIN_BERTS and positions != "absolute":  # transformers 5 ignores this
            raise misfit(self, f"its positions are {positions}")

    def _number(self, *names: str) -> int:
        for name in names:
            if name in self.config:
                return int(self.config[name])
        raise unusable(self.name, f"its config.json has no {names[0]}")

    @property
    def depth(self) -> int:
        return self._number("num_hidden_layers", "n_layers")

    @property
    def width(self) -> int:
        return self._number("hidden_size", "dim", "emb_dim")


def misfit(model: Model, sign: str) -> InputError:
    return InputError(
        f"The encoder {model.name} does not fit its model type, {model.config.get('model_type')}: {sign}. "
        "It probably needs code of its own, which driftgraph never runs. Choose another encoder."
    )


def refuse_surplus(model: Model, unused: Iterable[str], depth: int) -> None:
    """Of a checkpoint's weights, only a task's head and the layers from `depth` on may go unused."""
    in_layers = ((name, _LAYER.search(name)) for name in sorted(unused) if "head" not in name)
    if surplus := [name for name, layer in in_layers if layer and int(layer[1]) < depth]:
        raise misfit(model, f"that type has no place for {len(surplus)} of its weights, such as {surplus[0]}")


def _download(name: str, file: str, revision: str | None) -> Path:
    hub = lite_library("huggingface_hub")
    try:
        return Path(hub.hf_hub_download(name, file, revision=revision))
    except Exception as error:  # as above
        raise unusable(name, error) from error


def for_tagging(name: str, usages: pd.DataFrame, language: str | None) -> str:
    """English senses are told apart better by an English model."""
    is_english = language == "en" if language else (usages["left"] + usages["right"]).str.contains(" the ").mean() > 0.3
    return ENGLISH if name == "default" and is_english else name


def locate(name: str) -> Model:
    """A model that was used before stays at the version that it had, and needs no network."""
    name = DEFAULT if name == "default" else name
    path = Path(name).expanduser()
    if path.is_dir():
        return Model(name, path, on_hub=False)
    if path.is_absolute() or name.startswith(".") or name.count("/") > 1 or "\\" in name:
        raise unusable(name, "there is no such folder")
    known = lite_library("huggingface_hub").try_to_load_from_cache(name, "config.json")
    return Model(name, (Path(known) if isinstance(known, str) else _download(name, "config.json", None)).parent, True)

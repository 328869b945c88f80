"""What is taken out of a study before others see it: the names of this computer's folders, and bits of its inputs."""

import re
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from driftgraph.declare import declared
from driftgraph.settings import Settings
from driftgraph.storage.manifest import Manifest

_EXAMPLES = re.compile(r"(?<=\d) \(.*\)\.$", re.DOTALL)  # of what was left out: files, rows and bits of text


def without_examples(warning: str) -> str:
    return _EXAMPLES.sub(".", warning)


def _file_name(path: str) -> str:
    return PureWindowsPath(path).name  # it knows both separators, and a study may come from another system


def _model_name(encoder: str | None) -> str | None:
    return encoder and _file_name(encoder)  # a folder cannot be told from an owner on Hugging Face


def for_others(manifest: Manifest) -> Manifest:
    """The same version, for reading only. It names files without their folders."""
    settings, outline = manifest.settings, manifest.outline
    files = {each.name: getattr(settings, each.name) for each in declared(Settings) if each.form == "file"}
    names: dict[str, Any] = {setting: _file_name(path) for setting, path in files.items() if path}
    return replace(
        manifest,
        given={},
        earlier=None,
        settings=replace(settings, **names, encoder=_model_name(settings.encoder)),
        senses=tuple(replace(each, encoder=_model_name(each.encoder)) for each in manifest.senses),
        outline=replace(outline, warnings=tuple(map(without_examples, outline.warnings))),
    )

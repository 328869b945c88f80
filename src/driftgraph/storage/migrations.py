"""All that is known of earlier formats. Their manifests are read as today's, and nothing is written.

What such a study lacks is named as a *converted* stage, which pipeline/migrations.py makes when it is first needed.
Its stored results are never made again, so they stay what they were.
"""

import hashlib
import json
import socket
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyarrow.parquet import read_metadata

from driftgraph.errors import StudyError
from driftgraph.settings import PAPER_RECIPE, Settings
from driftgraph.storage.digests import digest

_CONVERTED = "-converted-"
# What format 2 kept among the results of the stage `meaning`, and a shared copy must leave behind.
PRIVATE_FILES = ("corrections.json", "excluded.npy")
_METHOD_OF_FORMAT_1 = (
    "Copies of a text counted once. "
    "A word's score is that distance over its sampling noise and the ordinary drift of like words."
)
_SPACE = ("counts.npy", "keys.parquet", "vectors.npy", "words.npy")
# A stage of format 1 has no list of its own files.
_FORMAT_1_FILES = {
    "corpus": (
        *("corpus.json", "documents.parquet", "words.parquet"),
        *(f"{name}.npy" for name in ("tokens", "uses", "starts", "lengths", "text")),
    ),
    "pooled": (*_SPACE, "outputs.npy"),
    "period": _SPACE,
    "control": _SPACE,
    "usage": (
        *("changes.parquet", "links.parquet", "turnover.parquet", "usage.json"),
        *(f"{name}.npy" for name in ("counts", "position", "position_error", "document_periods")),
    ),
    "layers": ("vectors.npy", *(f"{n}.parquet" for n in ("periods", "words", "states", "self_similar", "neighbors"))),
    "findings": ("words.parquet", "dependencies.parquet", "summary.json"),
    "senses": tuple(f"{name}.parquet" for name in ("senses", "attested", "shares", "uses")),
}
_OUTLINE = ("periods", "words", "core_words", "warnings", "period_reason", "chosen_period", "unit", "fields")


def is_converted(stage: str) -> bool:
    return _CONVERTED in stage


def _opens(file: Path) -> bool:
    """Each of these formats states its own length, so opening it shows whether it was cut."""
    try:
        if file.suffix == ".npy":
            np.load(file, mmap_mode="r")
        elif file.suffix == ".parquet":
            read_metadata(file)
        else:
            json.loads(file.read_bytes())
    except (OSError, ValueError, EOFError):
        return False
    return True


def damage_without_contents(stage: Path, contents: str) -> Path | None:
    """For a stage that has no list of its files, which is damage unless it is a whole one of format 1."""
    names = () if is_converted(stage.name) else _FORMAT_1_FILES.get(stage.name.partition("-")[0])
    return next((stage / name for name in names or (contents,) if not _opens(stage / name)), None)


def owner_in_format_1(path: Path) -> str:
    """What release 0.1 recorded in Neo4j as a study's owner."""
    return hashlib.sha256(f"{socket.gethostname()}:{path}".encode()).hexdigest()[:16]


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept every value, chosen or not. Those that differ from the defaults were chosen."""
    defaults = asdict(Settings()) | (PAPER_RECIPE if settings["paper"] else {})
    values = {name: tuple(value) if isinstance(value, list) else value for name, value in settings.items()}
    return {name: value for name, value in values.items() if value != defaults[name]}


def _senses(stage: Path) -> list[dict[str, str]]:
    try:
        found = pd.read_parquet(stage / "senses.parquet", columns=["word", "kind"])
    except (OSError, ValueError):  # whoever reads the senses is told of the damage
        return []
    return [{"word": word, "kind": kind} for word, kind in found.drop_duplicates().itertuples(index=False)]


def _from_format_1(old: dict[str, Any], stages_folder: Path) -> dict[str, Any]:
    # Its graph is of a Ladybug that today's cannot open, and is made again from the plain files.
    stages = {role: name for role, name in old["stages"].items() if role not in ("spaces", "graph")}
    if "usage" in stages:
        stages |= {"design": stages["usage"], "changes": stages["usage"]}
    # It kept its texts in the corpus alone, and its vectors in the layers.
    source = {"stage": stages.get("corpus", stages["layers"]), "origins": old["inputs"], "parsing": old["settings"]}
    return {
        "id": digest(old["database"], stages),
        "holdings": [source | {"max_words": None if "corpus" in stages else old["settings"]["max_words"]}],
        **{name: old[name] for name in ("database", "settings", "analysis", "pooled", "format_version") if name in old},
        "given": _given(old["settings"]),
        "stages": stages,
        "spaces": old["stages"].get("spaces", {}),
        "senses": _senses(stages_folder / stages["senses"]) if "senses" in stages else [],
        "outline": {name: old[name] for name in _OUTLINE if name in old} | {"within": old["settings"]["within"]},
    }


def _corrections(old: dict[str, Any], stages_folder: Path) -> dict[str, Any]:
    """Those that the results were made with. The file beside the labels may also hold some that failed."""
    with suppress(KeyError, OSError, ValueError):
        return json.loads((stages_folder / old["stages"]["meaning"] / "corrections.json").read_bytes())
    beside_labels = stages_folder.with_name("labels") / "corrections.json"
    try:
        return json.loads(beside_labels.read_bytes()) if beside_labels.exists() else {}
    except ValueError as error:
        raise StudyError(
            f"{beside_labels} is damaged ({error}). Mend it, or delete it to undo every correction."
        ) from error


def _from_format_2(old: dict[str, Any], stages_folder: Path) -> dict[str, Any]:
    stages, outline = dict(old["stages"]), dict(old["outline"])
    corrections = _corrections(old, stages_folder)
    made_from = digest([stages.get(role) for role in ("corpus", "layers", "meaning")], old["settings"], corrections)

    def converted_stage(kind: str) -> str:
        return f"{kind}{_CONVERTED}{made_from}"

    # Format 2 could still hold the stages of format 1.
    has_first_method = "usage" in stages and "meaning" not in stages
    if has_first_method:
        stages["meaning"], outline["earlier_method"] = stages["usage"], _METHOD_OF_FORMAT_1
    if "corpus" in stages:
        lacking = ["filter", *(["estimates", "baseline"] if "usage" in stages else ["evidence"])]
        stages |= {role: converted_stage(role) for role in lacking + ["design", "evidence"] * has_first_method}
    sources = [
        each | {"stage": converted_stage("vectors" if each["max_words"] else "texts")}
        if each["stage"] in old["stages"].values()
        else each
        for each in old["holdings"]
    ]
    return old | {"stages": stages, "outline": outline, "sources": sources, "corrections": corrections}


def converted(stored: dict[str, Any], version: int, stages_folder: Path) -> dict[str, Any]:
    for step in (_from_format_1, _from_format_2)[version - 1 :]:
        stored = step(stored, stages_folder)
    return stored

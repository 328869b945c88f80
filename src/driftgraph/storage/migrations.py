"""The manifests of earlier formats, read as today's. Nothing is written, so a read-only study opens too.

build/recovery.py makes the stages that such a study lacks, when a command first needs them.
"""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from driftgraph.errors import StudyError
from driftgraph.settings import PAPER_RECIPE, Settings

_SPACE = ("counts.npy", "keys.parquet", "vectors.npy", "words.npy")
# A stage of format 1 has no list of its own files.
FORMAT_1_FILES = {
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
    holding = {"stage": stages.get("corpus", stages["layers"]), "origins": old["inputs"], "parsing": old["settings"]}
    return {
        "holdings": [holding | {"max_words": None if "corpus" in stages else old["settings"]["max_words"]}],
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
    return old | {"sources": old["holdings"], "corrections": _corrections(old, stages_folder)}


def converted(stored: dict[str, Any], version: int, stages_folder: Path) -> dict[str, Any]:
    for step in (_from_format_1, _from_format_2)[version - 1 :]:
        stored = step(stored, stages_folder)
    return stored

"""What the `second-look` stage keeps beside its ranking."""

from dataclasses import dataclass
from pathlib import Path

from driftgraph.jsontext import load_json
from driftgraph.storage.snapshot import Snapshot

ROLE = "second_look"


@dataclass(frozen=True)
class Summary:
    """The model, and how many words and uses it read."""

    model: str
    words: int
    uses: int
    asked: str  # a digest of all that it was made from, but for the model's version


def load_summary(stage: Path) -> Summary:
    return Summary(**load_json(stage / "summary.json"))


def summary_of(snapshot: Snapshot) -> Summary | None:
    return load_summary(snapshot.stage(ROLE)) if ROLE in snapshot.stages else None


def encoder_sample_file(stage: Path, row: int) -> Path:
    return stage / f"witness-{row}.npz"

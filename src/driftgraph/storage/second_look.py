"""What the `second-look` stage keeps beside its ranking."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from driftgraph.jsontext import load_json, save_json
from driftgraph.storage.snapshot import Snapshot

ROLE = "second_look"


@dataclass(frozen=True)
class Summary:
    """The model, and how many words and uses it read."""

    model: str
    words: int
    uses: int
    asked: str  # a digest of all that it was made from, but for the model's version

    def save(self, stage: Path) -> None:
        save_json(self, stage / "summary.json")

    @classmethod
    def load(cls, stage: Path) -> Self:
        return cls(**load_json(stage / "summary.json"))


def summary_of(snapshot: Snapshot) -> Summary | None:
    return Summary.load(snapshot.stage(ROLE)) if ROLE in snapshot.stages else None


def encoder_sample_file(stage: Path, row: int) -> Path:
    return stage / f"witness-{row}.npz"

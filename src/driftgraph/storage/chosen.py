"""The units of evidence that were chosen for a study, as a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from driftgraph.analytics.design.units import Units
from driftgraph.storage.records import load_record, save_record


@dataclass(frozen=True)
class Chosen:
    """`unit` says what one cluster is, and `within` names the fields of the strata."""

    units: Units
    unit: str
    within: str | None
    reasons: list[str]
    warnings: list[str]

    def save(self, into: Path) -> None:
        save_record(self, into / "chosen.npz")

    @classmethod
    def load(cls, stage: Path) -> Self:
        return load_record(cls, stage / "chosen.npz")

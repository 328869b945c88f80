"""A stage: one stored step of a study, named by all that it depends on."""

import hashlib
import json
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from driftgraph.storage.folder import Folder


def digest(*values: object) -> str:
    """Of numbers, texts, dataclasses, and lists and mappings of those."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=asdict).encode()).hexdigest()[:16]


def checksum(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


@dataclass(frozen=True)
class Stage(ABC):
    """A subclass lists what it depends on as its fields: settings, and the names of earlier stages.

    `make` sees nothing else, so no forgotten setting can leave a stale result. A field with `compare=False` is a
    means that cannot alter the result, such as how work is shared out. Raise VERSION when `make` gives other files.
    """

    KIND: ClassVar[str]
    VERSION: ClassVar[int]

    @property
    def name(self) -> str:
        inputs = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return f"{self.KIND}-{digest(self.VERSION, inputs)}"

    @abstractmethod
    def make(self, folder: "Folder", into: Path) -> None:
        """Write this stage's files into the empty folder `into`."""

"""A stage: one stored step of a study, named by all that it depends on."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, fields
from functools import partial
from pathlib import Path
from typing import ClassVar, Self

from driftgraph.settings import Settings
from driftgraph.storage.digests import digest
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest


@dataclass(frozen=True)
class Stage(ABC):
    """A subclass lists what it depends on as its fields: settings, and the names of earlier stages.

    `make` sees nothing else, so no forgotten setting can leave a stale result. A field with `compare=False` is a
    means that cannot alter the result, such as how work is shared out. Raise VERSION when `make` gives other files.
    """

    KIND: ClassVar[str]
    VERSION: ClassVar[int]

    @classmethod
    def of(cls, manifest: Manifest, **others: object) -> Self:
        """Each field that is not given is a group of settings, or has the name of a role, setting or correction."""
        settings = manifest.settings
        known = asdict(settings) | asdict(manifest.corrections) | manifest.stages | others
        groups = {each.name: settings.part(each.type) for each in fields(cls) if each.type in Settings.__mro__}
        return cls(**{each.name: known.get(each.name) for each in fields(cls)} | groups)

    @property
    def name(self) -> str:
        inputs = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return f"{self.KIND}-{digest(self.VERSION, inputs)}"

    @abstractmethod
    def make(self, folder: Folder, into: Path) -> None:
        """Write this stage's files into the empty folder `into`."""

    def build(self, folder: Folder) -> str:
        """Make the stage unless it is already whole, and return its name."""
        return folder.build(self.name, partial(self.make, folder))

"""The long changes that the app can make to a study. Each is one call of the Python API, made in a worker process."""

import os
from operator import attrgetter
from pathlib import Path
from typing import Any

from msgspec import Struct

from driftgraph.api import Study, demo, run
from driftgraph.settings import Settings
from driftgraph.storage.manifest import Manifest


class _Order(Struct, tag=True, frozen=True):
    """It has a `title`, and is carried out on a study's folder."""

    def is_met_by(self, saved: Manifest) -> bool:
        """Whether nothing is left to do once it has saved this version."""
        return True


class Build(_Order, frozen=True):
    """`inputs` are relative to `folder`, so that texts are cited by the names under which they were dropped."""

    folder: str | None
    inputs: list[str]
    settings: dict[str, Any]
    add: bool

    @property
    def title(self) -> str:
        return "Building the study" if not self.add else "Adding texts" if self.inputs else "Rebuilding the study"

    def is_met_by(self, saved: Manifest) -> bool:
        """A new study is saved before its second look."""
        return bool(saved.settings.encoder) or not Settings.of(encoder=self.settings.get("encoder")).encoder

    def carry_out(self, path: Path) -> None:
        if self.folder:
            os.chdir(self.folder)
        run(path, *self.inputs, add=self.add, **self.settings).close()


class Demo(_Order, frozen=True):
    title = "Building the demo"

    def carry_out(self, path: Path) -> None:
        demo(path).close()


class Edit(_Order, frozen=True):
    """A call of one of a Study's methods, such as "senses.tag"."""

    title: str
    method: str
    arguments: tuple[Any, ...] = ()
    named: dict[str, Any] = {}

    def carry_out(self, path: Path) -> None:
        with Study(path) as study:
            attrgetter(self.method)(study)(*self.arguments, **self.named)


Order = Build | Demo | Edit

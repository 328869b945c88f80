"""The long changes that the app can make to a study. Each is one call of the Python API, made in a worker process."""

import os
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
    @property
    def title(self) -> str:
        return "Building the demo"

    def carry_out(self, path: Path) -> None:
        demo(path).close()


class Analyze(_Order, frozen=True):
    @property
    def title(self) -> str:
        return "Analyzing the study"

    def carry_out(self, path: Path) -> None:
        with Study(path) as study:
            study.analyze()


class Induce(_Order, frozen=True):
    word: str

    @property
    def title(self) -> str:
        return f"Finding the senses of “{self.word}”"

    def carry_out(self, path: Path) -> None:
        with Study(path) as study:
            study.senses.induce([self.word])


class Tag(_Order, frozen=True):
    word: str

    @property
    def title(self) -> str:
        return f"Tagging every use of “{self.word}”"

    def carry_out(self, path: Path) -> None:
        with Study(path) as study:
            study.senses.tag([self.word])


class Overrule(_Order, frozen=True):
    word: str
    kind: str | None

    @property
    def title(self) -> str:
        return f"Classing “{self.word}” as {self.kind or 'it was found'}"

    def carry_out(self, path: Path) -> None:
        with Study(path) as study:
            study.corrections.overrule({self.word: self.kind})


class Exclude(_Order, frozen=True):
    query: str
    undo: bool

    @property
    def title(self) -> str:
        return f"Taking “{self.query}” in again" if self.undo else f"Excluding “{self.query}”"

    def carry_out(self, path: Path) -> None:
        with Study(path) as study:
            study.corrections.exclude(self.query, undo=self.undo)


class Undo(_Order, frozen=True):
    @property
    def title(self) -> str:
        return "Undoing the last change"

    def carry_out(self, path: Path) -> None:
        with Study(path) as study:
            study.undo()


Order = Build | Demo | Analyze | Induce | Tag | Overrule | Exclude | Undo

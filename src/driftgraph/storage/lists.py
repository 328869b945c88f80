"""The study's own copies of the files among its settings: spellings, terms and metadata."""

import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

from driftgraph.settings import Settings
from driftgraph.storage.folder import Folder
from driftgraph.storage.stage import Stage


@dataclass(frozen=True)
class ListStage(Stage):
    KIND: ClassVar = "list"
    VERSION: ClassVar = 1

    checksum: str
    suffixes: str
    file: Path = field(compare=False)

    def make(self, folder: Folder, into: Path) -> None:
        shutil.copyfile(self.file, into / f"list{self.suffixes}")


def list_file(folder: Folder, stage: str) -> str:
    return str(next(folder.whole_stage(stage).glob("list*")))


def with_own_lists(settings: Settings, folder: Folder, lists: dict[str, str]) -> Settings:
    """The settings, with each file among them replaced by the study's copy."""
    return replace(settings, **{name: list_file(folder, stage) for name, stage in lists.items()})  # type: ignore[arg-type]

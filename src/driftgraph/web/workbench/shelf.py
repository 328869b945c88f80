"""The folder of studies."""

import os
from dataclasses import dataclass
from pathlib import Path
from threading import Lock, Thread

from driftgraph.api import Study
from driftgraph.errors import DriftgraphError, InputError
from driftgraph.ingest.periods import PeriodRow, period_rows
from driftgraph.storage.folder import MANIFEST, Folder
from driftgraph.web.answers import MissingError
from driftgraph.web.explorer import warm
from driftgraph.web.workbench.names import plain

_TOP_WORDS = 6


@dataclass(frozen=True)
class Shelved:
    """A study at a glance. One that cannot be opened has only its `problem`."""

    name: str
    changed: float
    periods: list[PeriodRow]
    top: list[str]
    problem: str | None = None


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        if (self.folder / MANIFEST).exists():
            raise InputError(f"{folder} is itself a study. Give the folder that holds it: {self.folder.parent}")
        self.folder.mkdir(parents=True, exist_ok=True)
        self._open: dict[str, Study] = {}
        self._warming: list[Thread] = []
        self._lock = Lock()

    def names(self) -> list[str]:
        # Unlike Path.is_file, this is false for a folder that may not be entered.
        return [each.name for each in self.folder.iterdir() if os.path.isfile(each / MANIFEST)]  # noqa: PTH113

    def study(self, name: str) -> Study:
        with self._lock:
            if name not in self._open:
                if name not in self.names():
                    raise MissingError(f"There is no study {name!r} in this folder. Choose one from the list.")
                self._open[name] = Study(self.folder / name)
                self._warming.append(Thread(target=warm, args=[self._open[name]]))
                self._warming[-1].start()
            return self._open[name]

    def vacant(self, name: str) -> Path:
        """Where a new study of this name goes. What a build that was cut off left there is no obstacle."""
        path = self.folder / plain(name, "a study")
        if (path / MANIFEST).exists() or (path.exists() and not Folder(path).is_ours):
            raise InputError(f"The folder already has something called {name!r}. Choose another name.")
        return path

    def _glance(self, name: str) -> Shelved:
        changed = (self.folder / name / MANIFEST).stat().st_mtime
        try:
            with Study(self.folder / name) as study:
                top = study.changes(_TOP_WORDS, verdict="changed")["word"] if study.info()["analyzed"] else []
                return Shelved(name, changed, period_rows(study.snapshot.periods), list(top))
        except DriftgraphError as error:
            return Shelved(name, changed, [], [], str(error))

    def contents(self) -> list[Shelved]:
        """The study that changed last comes first."""
        return sorted(map(self._glance, self.names()), key=lambda each: -each.changed)

    def close(self) -> None:
        for thread in self._warming:
            thread.join()
        for study in self._open.values():
            study.close()

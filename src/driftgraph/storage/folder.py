"""The study on disk: finished stages that never change, and a manifest that names those in use.

A command adds stages and then replaces the manifest in one step, so a study is always wholly old or wholly new.
"""

import errno
import json
import os
import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from driftgraph.errors import StudyError
from driftgraph.progress import note, saving
from driftgraph.storage import migrations
from driftgraph.storage.history import irreplaceable, with_way_back
from driftgraph.storage.integrity import damage, list_contents
from driftgraph.storage.manifest import FORMAT_VERSION, Manifest

MANIFEST = "driftgraph.json"
PENDING = "pending.json"
_STAGES = "stages"
_LOCK = ".driftgraph.lock"


def write_atomically(path: Path, text: str) -> None:
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("w", encoding="utf-8", newline="") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)

    @property
    def quoted(self) -> str:
        """The path as it is typed in a command."""
        return shlex.quote(str(self.path))

    def stage(self, name: str) -> Path:
        return self.path / _STAGES / name

    def is_whole(self, name: str) -> bool:
        return damage(self.stage(name)) is None

    def whole_stage(self, name: str) -> Path:
        if damaged := damage(self.stage(name)):
            raise StudyError(f"{damaged} is missing or damaged. Make it again with: driftgraph analyze {self.quoted}")
        return self.stage(name)

    def manifest(self, name: str = MANIFEST) -> Manifest | None:
        try:
            stored = json.loads((self.path / name).read_text(encoding="utf-8"))
            version = int(stored["format_version"])
            if version > FORMAT_VERSION:
                raise StudyError(
                    f"{self.path} has format version {version}, and this driftgraph reads up to {FORMAT_VERSION}. "
                    "Upgrade driftgraph to open it."
                )
            return msgspec.convert(migrations.converted(stored, version, self.stage("")), Manifest)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, KeyError, TypeError, msgspec.ValidationError) as error:
            raise StudyError(
                f"{self.path / name} is damaged ({error}). Restore it, or remove it and run again."
            ) from error

    def require_manifest(self) -> Manifest:
        manifest = self.manifest()
        if manifest is None:
            raise StudyError(f"There is no study at {self.path}. Make one with: driftgraph run {self.quoted} INPUT")
        return manifest

    @property
    def is_ours(self) -> bool:
        return self.path.is_dir() and any((self.path / name).exists() for name in (MANIFEST, _LOCK, f"{_STAGES}/.ours"))

    def _remove_partials(self) -> None:
        for partial in self.stage("").glob("*.partial"):
            shutil.rmtree(partial, ignore_errors=True)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the study's lock. Readers need none."""
        if self.path.exists() and not self.is_ours and (self.path.is_file() or any(self.path.iterdir())):
            raise StudyError(f"{self.path} exists and is not a study. Name a new folder first, and then the inputs.")
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path / _LOCK, timeout=0):
                self.stage("").mkdir(exist_ok=True)
                self.stage(".ours").touch()
                self._remove_partials()
                try:
                    yield
                finally:
                    self._remove_partials()
        except Timeout:
            raise StudyError(f"Another command is changing {self.path}. Wait for it to finish.") from None
        except OSError as error:
            if error.errno == errno.ENOMEM:
                raise
            remedy = "Free some disk space" if error.errno in (errno.ENOSPC, errno.EFBIG, None) else "Mend that"
            raise StudyError(f"{self.path} is unchanged: {error}. {remedy}, and run the command again.") from error

    def remove_if_unfilled(self) -> None:
        """Take away a folder that a failed command made, unless it is a study by now or another is filling it."""
        if not self.is_ours:
            return
        with suppress(StudyError, OSError):
            with self.writing():
                if any((self.path / name).exists() for name in (MANIFEST, PENDING)):
                    return
                shutil.rmtree(self.stage(""))
            (self.path / _LOCK).unlink(missing_ok=True)
            self.path.rmdir()

    @contextmanager
    def making(self, name: str) -> Iterator[Path]:
        """An empty folder, which becomes the stage `name` if the block succeeds."""
        done, partial = self.stage(name), self.stage(f"{name}.partial")
        if done.exists():
            note(f"{damage(done)} is missing or damaged, so its stage is made again.")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        yield partial
        list_contents(partial)
        if done.exists():
            shutil.rmtree(done)
        partial.rename(done)

    def build(self, name: str, make: Callable[[Path], object]) -> str:
        """Make the stage unless it is already whole, and return its name."""
        if not self.is_whole(name):
            with self.making(name) as into:
                make(into)
        return name

    def prepare(self, manifest: Manifest) -> None:
        """Write the next manifest beside the current one, once everything it names is safely on disk."""
        current = self.manifest()
        for name in manifest.stage_names - (current.stage_names if current else set()):
            for file in self.stage(name).glob("*"):
                with file.open("rb+") as opened:
                    os.fsync(opened.fileno())
        stored = msgspec.to_builtins(replace(with_way_back(manifest, current), format_version=FORMAT_VERSION))
        if current is None or current.content != manifest.content:
            saving(manifest.content)
        write_atomically(self.path / PENDING, json.dumps(stored, indent=1, sort_keys=True))

    def commit(self) -> None:
        """Make the prepared manifest the study, and remove the stages that neither it nor `undo` needs."""
        (self.path / PENDING).replace(self.path / MANIFEST)
        manifest = self.require_manifest()
        used = manifest.stage_names | (irreplaceable(manifest.earlier) if manifest.earlier else set())
        for stage in self.stage("").iterdir():
            if stage.is_dir() and stage.name not in used:
                # Renamed first, so that a stage half removed is never taken for a finished one.
                with suppress(OSError):
                    shutil.rmtree(stage if stage.suffix else stage.rename(stage.with_suffix(".partial")))

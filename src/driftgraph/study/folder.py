"""The study on disk: finished stages that never change, and a manifest that names those in use.

A command adds stages and then replaces the manifest in one step, so a study is always wholly old or wholly new.
A stage's name is a digest of all that it depends on, so finished work is found again and not redone.
"""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from driftgraph.errors import StudyError

FORMAT_VERSION = 1
MANIFEST = "driftgraph.json"
PENDING = "pending.json"
_STAGES = "stages"
_LOCK = ".driftgraph.lock"

Manifest = dict[str, Any]


def stage_name(kind: str, *inputs: Any) -> str:
    return f"{kind}-{hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:16]}"


def stage_names(value: Any) -> set[str]:
    """Every name in a manifest's nested `stages`."""
    if isinstance(value, dict | list):
        return set().union(*map(stage_names, value.values() if isinstance(value, dict) else value))
    return {value} if value else set()


def checksum(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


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

    def stage(self, name: str) -> Path:
        return self.path / _STAGES / name

    def manifest(self, name: str = MANIFEST) -> Manifest | None:
        try:
            manifest: Manifest = json.loads((self.path / name).read_text(encoding="utf-8"))
            version = int(manifest["format_version"])
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, KeyError, TypeError) as error:
            raise StudyError(
                f"{self.path / name} is damaged ({error}). Restore it, or remove it and run again."
            ) from error
        if version > FORMAT_VERSION:
            raise StudyError(
                f"{self.path} has format version {version}, and this driftgraph reads up to {FORMAT_VERSION}. "
                "Upgrade driftgraph to open it."
            )
        return manifest

    def require_manifest(self) -> Manifest:
        manifest = self.manifest()
        if manifest is None:
            raise StudyError(f"There is no study at {self.path}. Make one with: driftgraph run {self.path} INPUT")
        return manifest

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the study's lock. Readers need none."""
        from filelock import FileLock, Timeout

        ours = self.path.is_dir() and any((self.path / name).exists() for name in (MANIFEST, _LOCK, _STAGES + "/.ours"))
        if self.path.exists() and not ours and (self.path.is_file() or any(self.path.iterdir())):
            raise StudyError(f"{self.path} exists and is not a study. Name a new folder first, and then the inputs.")
        try:
            self.stage("").mkdir(parents=True, exist_ok=True)
            self.stage(".ours").touch()
            with FileLock(self.path / _LOCK, timeout=0):
                try:
                    yield
                finally:
                    for partial in self.stage("").glob("*.partial"):
                        shutil.rmtree(partial, ignore_errors=True)
        except Timeout:
            raise StudyError(f"Another command is changing {self.path}. Wait for it to finish.") from None
        except OSError as error:
            remedy = "Free some disk space" if error.errno in (errno.ENOSPC, errno.EFBIG, None) else "Mend that"
            raise StudyError(f"{self.path} is unchanged: {error}. {remedy}, and run the command again.") from error

    def remove_if_unused(self) -> None:
        """After a first build failed on its input, leave nothing behind."""
        if self.manifest() is None and self.stage(".ours").exists() and not (self.path / "labels").exists():
            shutil.rmtree(self.stage(""), ignore_errors=True)
            with suppress(OSError):
                (self.path / _LOCK).unlink(missing_ok=True)
                self.path.rmdir()

    def build(self, name: str, make: Callable[[Path], object]) -> Path:
        """The stage `name`, made now unless it is already finished."""
        done, partial = self.stage(name), self.stage(f"{name}.partial")
        if not done.exists():
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            make(partial)
            partial.rename(done)
        return done

    def prepare(self, manifest: Manifest) -> None:
        """Write the next manifest beside the current one, once everything it names is safely on disk."""
        current = stage_names((self.manifest() or {}).get("stages"))
        for name in stage_names(manifest["stages"]) - current:
            for file in self.stage(name).iterdir():
                with file.open("rb+") as opened:
                    os.fsync(opened.fileno())
        text = json.dumps({**manifest, "format_version": FORMAT_VERSION}, indent=1, ensure_ascii=False, sort_keys=True)
        write_atomically(self.path / PENDING, text)

    def commit(self) -> None:
        """Make the prepared manifest the study, and remove the stages that it does not use."""
        (self.path / PENDING).replace(self.path / MANIFEST)
        used = stage_names(self.require_manifest()["stages"])
        for stage in self.stage("").iterdir():
            if stage.is_dir() and stage.name not in used:
                # Renamed first, so that a stage half removed is never taken for a finished one.
                with suppress(OSError):
                    shutil.rmtree(stage if stage.suffix else stage.rename(stage.with_suffix(".partial")))

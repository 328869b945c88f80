"""The user's cache folder. What a reader must make goes there, because a reader never writes to a study."""

import shutil
import tempfile
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path


@cache
def _temporary(name: str) -> Path:
    return Path(tempfile.mkdtemp(prefix=f"driftgraph-{name}-"))


def cache_folder(name: str) -> Path:
    """A private folder in the user's cache or, where there can be none, a temporary one."""
    try:
        folder = user_cache_path("driftgraph") / name
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return _temporary(name)
    return folder


def keep_newest(folder: Path, count: int) -> None:
    for old in sorted(filter(Path.is_dir, folder.iterdir()), key=lambda path: -path.stat().st_mtime)[count:]:
        shutil.rmtree(old, ignore_errors=True)

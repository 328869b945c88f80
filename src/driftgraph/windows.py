"""What a fresh Windows lacks."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from driftgraph.errors import DatabaseError


def find_cpp_runtime() -> None:
    """Numba and Ladybug need msvcp140.dll, which neither they nor Python ship. scikit-learn does.

    Its copy is used only where the system has none, since an older one must not hide a newer.
    """
    if sys.platform != "win32":
        return
    import ctypes

    try:
        ctypes.WinDLL("msvcp140.dll")
    except OSError:
        spec = find_spec("sklearn")
        if spec and spec.origin and (shipped := Path(spec.origin).with_name(".libs")).is_dir():
            os.add_dll_directory(str(shipped))


def narrow_path(file: Path) -> Path | bytes:
    """A name for a file in an existing folder, for Ladybug, which on Windows reads names in the system's code page.

    The folder's short name is in plain letters, on the disks that keep one.
    """
    if sys.platform != "win32" or str(file.absolute()).isascii():
        return file
    import ctypes

    folder, short = str(file.parent.absolute()), ctypes.create_unicode_buffer(1 << 15)
    ctypes.windll.kernel32.GetShortPathNameW(folder, short, len(short))
    try:
        return str(Path(short.value or folder, file.name)).encode("mbcs")
    except UnicodeEncodeError as error:
        raise DatabaseError(
            f"The embedded database cannot use {folder}, for the letter {error.object[error.start]!r} in that name. "
            "Keep the study in a folder whose path has only the letters of this computer's language."
        ) from error

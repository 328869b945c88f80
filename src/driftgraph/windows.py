"""What a fresh Windows lacks."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path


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

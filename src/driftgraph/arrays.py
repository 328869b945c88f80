"""NPY files that are written a piece at a time and read without loading them."""

import mmap
from pathlib import Path
from typing import Any, Self, cast
from weakref import WeakValueDictionary

import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike

_mapped: WeakValueDictionary[object, np.memmap] = WeakValueDictionary()


class ArrayWriter:
    """Appends to a one-dimensional NPY file. NumPy leaves room in the header for the length to grow."""

    def __init__(self, path: Path, dtype: DTypeLike) -> None:
        self._file = path.open("wb")
        self._dtype = np.dtype(dtype)
        self.size = 0
        self._write_header()

    def _write_header(self) -> None:
        header = {"descr": npy.dtype_to_descr(self._dtype), "fortran_order": False, "shape": (self.size,)}
        npy.write_array_header_1_0(self._file, header)

    def append(self, values: np.ndarray) -> None:
        self._file.write(np.ascontiguousarray(values, self._dtype).data)
        self.size += len(values)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        with self._file:
            self._file.seek(0)
            self._write_header()


def mapped(path: Path) -> np.ndarray:
    """Those who read one file at the same time share its pages."""
    status = path.stat()
    key = path.resolve(), status.st_ino, status.st_mtime_ns, status.st_size
    if (file := _mapped.get(key)) is None:
        file = _mapped[key] = np.load(path, mmap_mode="r")
    return np.asarray(file)


def release(array: np.ndarray) -> None:
    """Let go of the pages of a `mapped` array that have been read. They come back from the file when needed."""
    if isinstance(array.base, np.memmap) and hasattr(mmap, "MADV_DONTNEED"):
        cast(mmap.mmap, array.base.base).madvise(mmap.MADV_DONTNEED)


def ranges(firsts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The concatenation of `arange(first, first + size)` for each pair."""
    return np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())

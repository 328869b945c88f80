"""Reading data out of pickles without running anything that they name."""

import io
import pickle
from pathlib import Path
from typing import IO, Any

import numpy as np


class _Inert:
    """Stands in for every class and function. It keeps what it was given, and does nothing with it."""

    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        """Take in the items of a dict's subclass."""


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        harmless = module.split(".")[0] in ("gensim", "numpy", "collections") or name in (
            "int",
            "hash",
            "object",
            "set",
        )
        if not harmless and (module, name) != ("_codecs", "encode"):
            raise ValueError(f"its pickle asks to run {module}.{name}, which is never done")
        return type(name, (_Inert,), {})


def _load(file: IO[bytes]) -> Any:
    try:
        # Python 2 wrote text as bytes, which would be garbled if read as anything but UTF-8.
        return _DataOnly(io.BufferedReader(file), encoding="bytes").load()  # type: ignore[type-var]
    except (pickle.UnpicklingError, AttributeError, TypeError, KeyError) as error:
        raise ValueError(f"it is not a pickle of plain data ({error})") from error


def _words(items: Any) -> list[str]:
    if not isinstance(items, list) or not all(isinstance(item, str | bytes) for item in items):
        raise ValueError("its vocabulary is not a list of words")
    return [item.decode() if isinstance(item, bytes) else item for item in items]


def load_words(file: IO[bytes]) -> list[str]:
    return _words(_load(file))


def _array(inert: _Inert) -> np.ndarray:
    """Rebuild a float array from what NumPy pickled for it."""
    if inert.state is None:  # protocol 5
        data, dtype, shape, order = inert.arguments[:4]
    else:
        _, shape, dtype, fortran, data = inert.state
        order = "F" if fortran else "C"
    if isinstance(data, _Inert):  # protocol 2 spells bytes as text
        data = data.arguments[0].encode("latin-1")
    return np.frombuffer(data, {"f4": np.float32, "f8": np.float64}[dtype.arguments[0]]).reshape(shape, order=order)


def load_gensim(file: IO[bytes], path: Path) -> tuple[list[str], np.ndarray]:
    """The words and vectors of a saved KeyedVectors, Word2Vec or FastText object."""
    loaded = _load(file)
    try:
        state, prefix = loaded.state, ""
        if "wv" in state:
            state, prefix = state["wv"].state, ".wv"
        words = _words(state.get("index_to_key") or state["index2word"])
        if state.get("vectors") is not None:
            return words, _array(state["vectors"])
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError("it holds no gensim vectors") from error
    return words, np.load(f"{path}{prefix}.vectors.npy", mmap_mode="r")  # gensim keeps a large array beside the pickle

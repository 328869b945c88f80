"""Reading data out of pickles without running anything that they name."""

import io
import pickle
from pathlib import Path
from typing import IO, Any

import numpy as np

_LIBRARIES = ("gensim", "numpy", "collections")
_PLAIN_NAMES = ("int", "long", "float", "hash", "object", "set", "frozenset", "list", "dict", "bytes", "_reconstructor")


class _Inert:
    """Stands in for every class and function. It keeps what it was given, and does nothing with it."""

    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        """Take in the items of a dict's subclass."""

    def extend(self, items: Any) -> None:
        """Take in those of a list's."""


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (
            module.split(".")[0] not in _LIBRARIES
            and name not in _PLAIN_NAMES
            and (module, name) != ("_codecs", "encode")
        ):
            raise ValueError(f"its pickle asks to run {module}.{name}, which is never done")
        return type(name, (_Inert,), {})


def _load(file: IO[bytes]) -> Any:
    try:
        # Python 2 wrote text as bytes, which would be garbled if read as anything but UTF-8.
        return _DataOnly(io.BufferedReader(file), encoding="bytes").load()  # type: ignore[type-var]
    except (pickle.UnpicklingError, AttributeError, TypeError, KeyError, OverflowError) as error:
        raise ValueError(f"it is not a pickle of plain data ({error})") from error


def _text(value: Any) -> Any:
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _words(items: Any) -> list[str]:
    if not isinstance(items, list) or not all(isinstance(item, str | bytes) for item in items):
        raise ValueError("its vocabulary is not a list of words")
    return list(map(_text, items))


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
    return np.frombuffer(
        data, {"f2": np.float16, "f4": np.float32, "f8": np.float64}[_text(dtype.arguments[0])]
    ).reshape(shape, order=order)


def _buckets(word: str, shortest: int, longest: int, count: int) -> list[int]:
    """The rows of a word's character n-grams, by fastText's hash: 32-bit FNV-1a over signed bytes."""
    marked, rows = f"<{word}>", []
    for length in range(max(1, shortest), min(longest, len(marked)) + 1):
        for start in range(length == 1, len(marked) - length + (length > 1)):
            code = 2166136261
            for byte in marked[start : start + length].encode(errors="replace"):
                code = ((code ^ (byte | 0xFFFFFF00 if byte > 127 else byte)) * 16777619) & 0xFFFFFFFF
            rows.append(code % count)
    return rows


class _Saved:
    """The attributes of a saved object. gensim keeps a large array in a file beside the pickle."""

    def __init__(self, inert: _Inert, prefix: str) -> None:
        self.fields = {_text(name): value for name, value in inert.state.items()}  # Python 2's names are bytes
        self.prefix = prefix

    def array(self, *names: str) -> np.ndarray | None:
        for name in names:
            if self.fields.get(name) is not None:
                return _array(self.fields[name])
            if name in map(_text, self.fields.get("__numpys") or ()):
                file = Path(f"{self.prefix}.{name}.npy")
                if not file.exists() and (packed := file.with_suffix(".npz")).exists():
                    return np.load(packed)["val"]
                if not file.exists():
                    raise ValueError(f"{file.name}, which gensim saved beside it, is missing")
                return np.load(file, mmap_mode="r")
        return None

    def with_subwords(self, words: list[str]) -> np.ndarray:
        """FastText saves no word vectors. Each is the mean of the word's own row and those of its n-grams."""
        own, parts = self.array("vectors_vocab"), self.array("vectors_ngrams")
        if own is None or parts is None:
            raise ValueError("it holds no gensim vectors")
        vectors = np.array(own[: len(words)], np.float32)
        for row, word in enumerate(words if len(parts) else ()):
            buckets = _buckets(word, self.fields["min_n"], self.fields["max_n"], len(parts))
            vectors[row] = (vectors[row] + parts[buckets].sum(axis=0)) / (1 + len(buckets))
        return vectors


def load_gensim(file: IO[bytes], path: Path, limit: int | None = None) -> tuple[list[str], np.ndarray]:
    """The words of a KeyedVectors, Word2Vec or FastText of gensim 1 to 4, and the vectors of at least `limit`."""
    loaded = _load(file)
    try:
        saved = _Saved(loaded, str(path))
        if "wv" in saved.fields:
            saved = _Saved(saved.fields["wv"], f"{path}.wv")
        words = _words(next(filter(None, map(saved.fields.get, ("index_to_key", "index2word", "index2entity"))), None))
        vectors = saved.array("vectors", "syn0")
        return words, saved.with_subwords(words[:limit]) if vectors is None else vectors
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError("it holds no gensim vectors") from error

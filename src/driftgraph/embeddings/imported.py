"""Vectors that were trained elsewhere: word2vec, GloVe, fastText .vec, gensim and HistWords files."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from driftgraph.embeddings.pickles import load_gensim, load_words
from driftgraph.errors import InputError
from driftgraph.ingest.documents import Input, is_path
from driftgraph.ingest.sources import Source, files_of, single_source

_TEXT = (".vec", ".w2v", ".glove", ".txt")
_GENSIM = (".kv", ".model", ".wv", ".wordvectors")


@dataclass
class VectorSet:
    """The first rows of a file, which holds `size` words in all."""

    words: list[str]
    vectors: np.ndarray
    size: int


def _is_vector_text(source: Source) -> bool:
    rows = [line.split() for line in islice(filter(str.strip, source.lines()), 1, 4)]
    try:
        return bool(rows) and all(len(row) > 2 and np.array(row[1:], float).size for row in rows)
    except ValueError:
        return False


def _kind(file: Path) -> str | None:
    source = single_source(file)
    if file.name.endswith("-w.npy"):
        return "histwords"
    if source.suffix in _GENSIM:
        return "gensim"
    if source.suffix == ".bin":
        return "binary"
    return "text" if source.suffix in _TEXT and (source.suffix != ".txt" or _is_vector_text(source)) else None


def vector_files(inputs: Sequence[Input]) -> list[Path]:
    """The vector files among the inputs, or none if the inputs are texts."""
    paths = [Path(str(each)) for each in inputs] if all(map(is_path, inputs)) else []
    files = [file for path in paths for file in files_of(path) if not file.stem.upper().startswith(("README", "LICEN"))]
    candidates = [file for file in files if file.suffix not in (".pkl", ".npy") or file.name.endswith("-w.npy")]
    if not candidates or not _kind(candidates[0]):
        return []
    if others := [file for file in candidates if not _kind(file)]:
        raise InputError(f"{candidates[0]} holds vectors, but {others[0]} does not. Give either vectors or texts.")
    return candidates


def _text_rows(source: Source) -> Iterator[str]:
    lines = filter(str.strip, source.lines())
    first = next(lines, "")
    header = first.split()
    if not (len(header) == 2 and all(map(str.isdecimal, header))):
        yield from chain([first], lines)
        return
    count = 0
    for count, line in enumerate(lines, 1):  # noqa: B007
        yield line
    if count != int(header[0]):
        raise ValueError(f"its header promises {header[0]} words, and it has {count}")


def _read_text(source: Source, limit: int | None) -> VectorSet:
    # gensim's reader splits only at single spaces, and fails on GloVe's words that hold one.
    rows = _text_rows(source)
    kept = list(islice(rows, limit))
    dimensions = len(kept[0].split()) - 1
    cells = [line.rsplit(None, dimensions) for line in kept]
    vectors = np.array([row[1:] for row in cells], np.float32)
    return VectorSet([row[0] for row in cells], vectors, len(kept) + sum(1 for _ in rows))


def _read_binary(source: Source, limit: int | None) -> VectorSet:
    from gensim.models import KeyedVectors

    with source.binary() as file:
        size, dimensions = map(int, file.readline(100).split())
    if dimensions > 10_000:
        raise ValueError(f"{dimensions} dimensions are over the limit of 10,000")
    # gensim would take a name like s3:x for an address; an absolute path is always a file.
    loaded = KeyedVectors.load_word2vec_format(str(Path(source.name).resolve()), binary=True, limit=limit)
    return VectorSet([word or "" for word in loaded.index_to_key], loaded.vectors, size)


def read_vectors(file: Path, limit: int | None = None) -> VectorSet:
    """Read a file's first `limit` words. A row of zeros is a missing word."""
    source, kind = single_source(file), _kind(file)
    try:
        if kind in ("text", "binary"):
            found = (_read_text if kind == "text" else _read_binary)(source, limit)
        elif kind == "histwords":
            vocabulary = single_source(file.with_name(file.name.removesuffix("w.npy") + "vocab.pkl"))
            words = load_words(io.BytesIO(vocabulary.whole()))
            found = VectorSet(words, np.load(file, mmap_mode="r"), len(words))
        elif kind == "gensim":
            with source.binary() as opened:
                words, vectors = load_gensim(opened, file)
            found = VectorSet(words, vectors, len(words))
        else:
            raise ValueError("its name or first lines fit no known format")
        if found.vectors.ndim != 2 or len(found.vectors) != len(found.words) or found.vectors.shape[1] < 2:
            raise ValueError(f"it has {len(found.words)} words for an array of shape {found.vectors.shape}")
        present = np.flatnonzero(found.vectors.any(axis=1))
        vectors = np.asarray(found.vectors[present[:limit]], np.float32)
        if not np.isfinite(vectors).all():
            raise ValueError("it holds NaN or infinite values")
    except (ValueError, EOFError, IndexError, OSError, MemoryError) as error:
        raise InputError(
            f"{file} cannot be read as vectors: {str(error)[:200]}. Save it again in word2vec's text format."
        ) from error
    return VectorSet(
        [found.words[row] for row in present[:limit]], vectors, found.size - len(found.words) + len(present)
    )

"""Vectors that were trained elsewhere: word2vec, GloVe, fastText .vec, gensim and HistWords files."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np

from driftgraph.embeddings.pickles import load_gensim, load_words
from driftgraph.errors import InputError
from driftgraph.ingest.archives import DECOMPRESSORS
from driftgraph.ingest.dates import date_in_name
from driftgraph.ingest.documents import Input, is_path
from driftgraph.ingest.folders import files_of
from driftgraph.ingest.records import Report
from driftgraph.ingest.sources import Source, single_source

ODD_WORDS = "Rows of vector files whose word or numbers cannot be read, left out"
_SUFFIXES = (".vec", ".w2v", ".glove", ".bin", ".kv", ".model", ".wv", ".wordvectors", ".ft", ".gensim")
_ENDINGS = ("-w.npy", *(suffix + packing for suffix in _SUFFIXES for packing in ("", *DECOMPRESSORS)))
_TEXT_ENDINGS = tuple(".txt" + packing for packing in ("", *DECOMPRESSORS))
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_MOST_DIMENSIONS = 10_000
_LONGEST_WORD = 10_000
_MOST_ODD = 0.01
_BINARY_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")


@dataclass
class VectorSet:
    """The first rows of a file, which holds `size` words in all. `odd` are the rows among them that were left out."""

    words: list[str]
    vectors: np.ndarray
    size: int
    odd: list[int] = field(default_factory=list)


def _is_vector_text(file: Path) -> bool:
    start = single_source(file).head[: 1 << 16]
    rows = [line.split() for line in start.splitlines()[1:4] if line.strip()]
    try:
        return bool(rows) and all(
            len(row) > 2 and np.array(row[1:-1], float).size and b"." in row[-2] + row[1] for row in rows
        )
    except ValueError:
        return False


def vector_files(inputs: Sequence[Input], report: Report | None = None) -> list[Path]:
    """The vector files among the inputs, or none if the inputs are texts. Undated files beside them are left out."""
    paths = [Path(str(each)) for each in inputs] if all(map(is_path, inputs)) else []
    files = [file for path in paths for file in files_of(path) if not file.stem.upper().startswith(("README", "LICEN"))]
    files = [file for file in files if file.suffix not in (".pkl", ".npy", ".npz") or file.name.endswith("-w.npy")]
    texts = [file for file in files if file.name.lower().endswith(_TEXT_ENDINGS)]
    as_text = set(filter(_is_vector_text, texts)) if any(map(_is_vector_text, texts[:3])) else set()
    vectors = [file for file in files if file.name.lower().endswith(_ENDINGS) or (as_text and file in as_text)]
    others = sorted(set(files) - set(vectors)) if vectors else []
    if not vectors or (len(vectors) == 1 and len(others) > 1 and vectors[0] not in paths):
        return []
    if mixed := [file for file in others if file in paths or (date_in_name(file.name) and file.suffix != ".log")]:
        raise InputError(f"{vectors[0]} holds vectors, but {mixed[0]} does not. Give either vectors or texts.")
    if report and others:
        report.count("Files that are not vectors, left out", "; ".join(map(str, others[:5])), len(others))
    return vectors


def _header(line: bytes) -> tuple[int, int] | None:
    """The number of words and of dimensions, with which all but GloVe's files start."""
    numbers = line.removeprefix(b"\xef\xbb\xbf").split()
    if len(numbers) != 2 or not all(map(bytes.isdigit, numbers)):
        return None
    if int(numbers[1]) > _MOST_DIMENSIONS:
        raise ValueError(f"{int(numbers[1])} dimensions are over the limit of {_MOST_DIMENSIONS:,}")
    return int(numbers[0]), int(numbers[1])


def _numbers(cells: list[bytes], dimensions: int) -> np.ndarray:
    try:
        return np.array(cells, np.float32).reshape(dimensions)
    except ValueError:
        return np.full(dimensions, np.nan, np.float32)


def _read_text(source: Source, limit: int | None) -> VectorSet:
    """Bytes split only at ASCII white space, and from the right, since a word may be or hold a space of some kind."""
    lines: Iterator[bytes] = filter(bytes.strip, source.utf8_lines())
    first = next(lines, b"")
    header = _header(first)
    kept = list(islice(lines if header else chain([first.removeprefix(b"\xef\xbb\xbf")], lines), limit))
    size = len(kept) + sum(1 for _ in lines)
    if header and size != header[0]:
        raise ValueError(f"its header promises {header[0]} words, and it has {size}")
    dimensions = header[1] if header else Counter(len(line.split()) - 1 for line in kept[:20]).most_common(1)[0][0]
    cells = [line.rsplit(None, dimensions) or [b""] for line in kept]
    with np.errstate(over="ignore"):
        vectors = np.array([_numbers(row[1:], dimensions) for row in cells])
    return VectorSet([row[0].decode(errors="replace") for row in cells], vectors, size)


def _read_binary(source: Source, size: int, dimensions: int, limit: int | None) -> VectorSet:
    """After the header, each word is followed by a space and its 32-bit floats."""
    words: list[str] = []
    rows = []
    with source.binary() as file:
        file.readline()
        data, at = b"", 0
        for _ in range(size if limit is None else min(size, limit)):
            if len(data) - at < _LONGEST_WORD + 4 * dimensions:
                data, at = data[at:] + file.read(1 << 20), 0
            space = data.find(b" ", at, at + _LONGEST_WORD)
            if space < 0 or space + 4 * dimensions >= len(data):
                raise ValueError(f"its header promises {size} words, and it ends after {len(words)}")
            words.append(data[at:space].lstrip(b"\n").decode(errors="replace"))
            at = space + 1 + 4 * dimensions
            rows.append(data[space + 1 : at])
    return VectorSet(words, np.frombuffer(b"".join(rows), "<f4").reshape(len(words), dimensions), size)


def _read(file: Path, limit: int | None) -> VectorSet:
    """The first bytes tell the format, for people save any of them as .bin or .model."""
    if file.name.endswith("-w.npy"):
        vocabulary = single_source(file.with_name(file.name.removesuffix("w.npy") + "vocab.pkl"))
        words = load_words(io.BytesIO(vocabulary.whole()))
        return VectorSet(words, np.load(file, mmap_mode="r"), len(words))
    source = single_source(file, "utf-8")
    if source.head.startswith(_FASTTEXT_MODEL):
        raise InputError(f"{file} is a whole fastText model. Give the .vec file that fastText wrote beside it.")
    if source.head.startswith(b"\x80"):
        with source.binary() as opened:
            words, vectors = load_gensim(opened, file, limit)
        return VectorSet(words[: len(vectors)], vectors, len(words))
    first, _, rest = source.head[: 1 << 16].partition(b"\n")
    if (header := _header(first)) and (len(_BINARY_BYTE.findall(rest)) > len(rest) / 200 or not _is_row(rest)):
        return _read_binary(source, *header, limit)
    return _read_text(source, limit)


def _is_row(lines: bytes) -> bool:
    return bool(re.search(rb"\d[ \t]-?\d[\d.e+-]*\s*(?:\n|\Z)", lines))


def read_vectors(file: Path, limit: int | None = None) -> VectorSet:
    """Read a file's first `limit` words. A row of zeros is a missing word, and the odd broken row is left out."""
    try:
        found = _read(file, limit)
        if found.vectors.ndim != 2 or len(found.vectors) != len(found.words) or found.vectors.shape[1] < 2:
            raise ValueError(f"it has {len(found.words)} words for an array of shape {found.vectors.shape}")
        present = np.flatnonzero(found.vectors.any(axis=1))
        rows, size = present[:limit], found.size - len(found.words) + len(present)
        vectors, words = np.asarray(found.vectors[rows], np.float32), [found.words[row] for row in rows]
        # word2vec cuts a long word in the middle of a character, and fastText counts a no-break space as a word.
        is_word = np.array([bool(word.strip()) and "\ufffd" not in word for word in words], bool)
        is_sound = np.isfinite(vectors).all(axis=1)
        most = max(1, _MOST_ODD * len(rows))
        if (~is_sound).sum() > most or not is_sound.any():
            raise ValueError("its rows hold NaN, infinite values or too few numbers")
        if (~is_word).sum() > 2 * most:
            raise ValueError("its words are not in UTF-8")
    except (ValueError, EOFError, IndexError, OSError, MemoryError, TypeError) as error:
        raise InputError(
            f"{file} cannot be read as vectors: {str(error)[:200]}. Save it again in word2vec's text format."
        ) from error
    kept = is_word & is_sound
    odd = (rows[~kept] + 1).tolist()
    return VectorSet(
        [word for word, keep in zip(words, kept, strict=True) if keep], vectors[kept], size - len(odd), odd
    )

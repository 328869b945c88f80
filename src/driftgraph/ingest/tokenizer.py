"""A batch of records -> tokens that point into the records' own bytes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from driftgraph.arrays import ranges
from driftgraph.ingest import scanner
from driftgraph.ingest.records import Annotation, Form, Record, form_of

_ELIDING = ("fr", "it", "ca")
_DOTTED_ORDINALS = ("de", "da", "no", "nb", "nn", "fi", "cs", "sk", "pl", "hu", "sl", "hr", "tr", "et", "lv", "is")
_ABBREVIATIONS = frozenset(
    ("mr", "mrs", "ms", "messrs", "dr", "st", "prof", "rev", "hon", "gen", "col", "capt", "lt", "gov", "sen", "jr")
) | {"sr", "vs", "viz", "cf", "vol", "pp", "para", "hr", "hrn", "bzw", "vgl", "nr", "mme", "mlle", "sra"}


@dataclass
class Tokens:
    """Token `i` is `forms[numbers[i]]`, at `starts[i]` in its document. `gaps` holds the scanner's bits."""

    texts: list[bytes]
    labels: pa.Array
    numbers: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray
    gaps: np.ndarray
    sizes: np.ndarray

    @cached_property
    def forms(self) -> list[Form]:
        return list(map(form_of, self.labels.to_pylist()))


def _is_abbreviation(form: str, language: str | None) -> bool:
    if form.isdecimal():
        return language in _DOTTED_ORDINALS and len(form) <= 2
    initial = len(form) == 1 and form.isupper() and form != "I"
    return initial or form.lower() in _ABBREVIATIONS or ("." in form and form[0].isalpha())


def _numbered(data: bytes, starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, pa.Array]:
    """A number for each span of `data`, and the distinct strings that the numbers stand for."""
    eights, numbers = np.ndarray(len(data) + 1, "<i8", data + bytes(8), strides=(1,)), np.empty(len(starts), np.int32)
    for room in (len(starts) // 8, len(starts)):  # a small table stays in the cache, and nearly always does
        known, slots = np.empty((room, 3), np.int64), np.full(1 << (room + room // 4).bit_length(), -1, np.int32)
        if (distinct := scanner.number_spellings(eights, starts, lengths, slots, numbers, known)) >= 0:
            break
    sizes, firsts = known[:distinct, 1], known[:distinct, 2]
    bounds, letters = np.r_[0, np.cumsum(sizes)], np.frombuffer(data, np.uint8)[ranges(firsts, sizes)]
    return numbers, pa.LargeStringArray.from_buffers(distinct, pa.py_buffer(bounds), pa.py_buffer(letters))


def rules_of(language: str | None) -> tuple[bool, bool]:
    """The same for two languages whose plain text is split alike."""
    return language in _ELIDING, language in _DOTTED_ORDINALS


def _closed(tokens: Tokens) -> Tokens:
    tokens.gaps[np.cumsum(tokens.sizes)[tokens.sizes > 0] - 1] = scanner.AFTER_STOP
    return tokens


def scan_texts(texts: list[bytes], tokenized: Sequence[bool], language: str | None) -> Tokens:
    """Tokenize plain texts in UTF-8. Those that are `tokenized` are split at white space alone."""
    joined = b"".join(texts)
    text, bounds = np.frombuffer(joined, np.uint8), np.cumsum([0, *map(len, texts)])
    room = len(text) // 2 + len(texts)  # a token and the gap after it take two bytes or more
    starts, lengths, gaps = np.empty(room, np.uint32), np.empty(room, np.uint8), np.empty(room, np.uint8)
    sizes = np.empty(len(texts), np.int64)
    kinds, elides = scanner.character_kinds(), language in _ELIDING
    count = scanner.scan(text, bounds, np.array(tokenized), kinds, elides, starts, lengths, gaps, sizes)
    starts, lengths, gaps = starts[:count], lengths[:count], gaps[:count]

    numbers, spellings = _numbered(joined, starts, lengths)

    if b"\t" in joined:  # one may follow a hyphen at the end of a line, and in a label it would start the lemma
        spellings = pc.replace_substring(spellings, "\t", " ")

    dotted = np.flatnonzero(gaps & scanner.AFTER_DOT)
    distinct, which = np.unique(numbers[dotted], return_inverse=True)
    ends = np.array([not _is_abbreviation(form, language) for form in spellings.take(distinct).to_pylist()], bool)
    gaps[dotted[ends[which]]] |= scanner.AFTER_STOP
    starts = starts - np.repeat(bounds[:-1], sizes).astype(np.uint32)
    return _closed(Tokens(texts, spellings, numbers, starts, lengths, gaps, sizes))


def _collect(annotations: Sequence[Annotation]) -> Tokens:
    labels = b"".join(annotation.labels for annotation in annotations)
    ends = np.flatnonzero(np.frombuffer(labels, np.uint8) == ord("\n"))
    widths = np.diff(ends, prepend=-1) - 1
    numbers, distinct = _numbered(labels, ends - widths, widths)
    sizes = np.array([len(annotation.starts) for annotation in annotations])
    gaps = np.zeros(len(numbers), np.uint8)
    for annotation, first in zip(annotations, np.cumsum(sizes) - sizes, strict=True):
        gaps[first + np.array(annotation.sentence_ends, np.int64)] = scanner.AFTER_STOP
    starts = np.concatenate([annotation.starts for annotation in annotations]).astype(np.uint32)
    lengths = np.concatenate([annotation.lengths for annotation in annotations]).clip(0, scanner.MAX_TOKEN_BYTES)
    texts = [bytes(annotation.text) for annotation in annotations]
    return _closed(Tokens(texts, distinct, numbers, starts, lengths.astype(np.uint8), gaps, sizes))


def tokenize(records: Sequence[Record], language: str | None = None) -> Tokens:
    """Tokenize records that are all plain or all annotated. Each document's last token ends a sentence."""
    if annotations := [record.content for record in records if isinstance(record.content, Annotation)]:
        return _collect(annotations)
    texts = [str(record.content).encode(errors="replace") for record in records]
    texts = [text.replace(b"\r\n", b"\n") if b"\r" in text else text for text in texts]
    return scan_texts(texts, [record.tokenized for record in records], language)

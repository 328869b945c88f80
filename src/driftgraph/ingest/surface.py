"""How words were written: their capitals, and the line breaks, digits and punctuation between them.

None of that is a token, but the corpus keeps the texts and each token's place in them.
"""

import unicodedata
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from functools import cache, lru_cache

import numpy as np

from driftgraph.ingest.corpus import END, Corpus

REACH = 2
_READ = 8  # bytes read from each end of a gap
_LONGEST_SIDE = 60  # bytes of a snippet
_CASED = 0x2000  # the alphabets with capitals end here, with polytonic Greek
_WITHOUT_DIGITS = np.frombuffer(bytes(range(256)).translate(bytes.maketrans(b"123456789", b"0" * 9)), np.uint8)


class Case(IntEnum):
    LOWER = 0  # also a script without capitals
    CAPITALIZED = 1
    UPPER = 2


class Mark(IntFlag):
    """What lies in the gap between two words."""

    LINE = 1
    DIGIT = 2
    COLON = 4
    BRACKET = 8
    STOP = 16
    PAUSE = 32  # a comma, semicolon or dash
    QUOTE = 64
    SYMBOL = 128


_MARKS = {
    Mark.LINE: "\n\v\f\x85\u2028\u2029",
    Mark.COLON: ":：",
    Mark.STOP: ".!?…。！？।؟¿¡",
    Mark.PAUSE: ",;、，；،・",
    Mark.QUOTE: "\"'„‚「」『』",
}
_CATEGORIES = {"Nd": Mark.DIGIT, "Ps": Mark.BRACKET, "Pe": Mark.BRACKET, "Pd": Mark.PAUSE}
_CATEGORIES |= {"Pi": Mark.QUOTE, "Pf": Mark.QUOTE}


@dataclass(frozen=True)
class Surface:
    """A row for each use. `words` and `case` have 2 * REACH + 1 columns, with the use in the middle.

    They run on over the end of a sentence, but not of a document, past which `words` holds END.
    `gaps[:, c]` holds the Marks between the columns c and c + 1. The edge of a document counts as a line break.
    """

    words: np.ndarray
    case: np.ndarray
    gaps: np.ndarray


@lru_cache(maxsize=1 << 16)
def _marks_in(packed: int) -> int:
    marks = 0
    for character in packed.to_bytes(_READ, "little").rstrip(b"\0").decode(errors="ignore"):
        category = unicodedata.category(character)
        listed = next((mark for mark, characters in _MARKS.items() if character in characters), None)
        marks |= listed or _CATEGORIES.get(category) or (Mark.SYMBOL if category[0] in "PS" else 0)
    return marks


def _bytes_at(text: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The _READ bytes from each start, as one little-endian number. Those past the end of the text are zero."""
    if len(text) < _READ:
        text = np.pad(text, (0, _READ))
    windows = np.ndarray(len(text) - _READ + 1, "<u8", text, strides=(1,))
    inside = np.minimum(starts, len(windows) - 1)
    return windows[inside] >> (8 * (starts - inside)).astype(np.uint64)


def _marks_between(text: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    def read(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        packed = _bytes_at(text, starts) & ~np.uint64(0) >> (8 * (_READ - sizes)).astype(np.uint64)
        distinct, which = np.unique(_WITHOUT_DIGITS[packed.view(np.uint8)].view("<u8"), return_inverse=True)
        return np.array([_marks_in(gap) for gap in distinct.tolist()], np.uint8)[which]

    sizes, marks = stops - starts, np.zeros(len(starts), np.uint8)
    marked = np.flatnonzero((sizes > 1) | ((sizes == 1) & (text.take(starts, mode="clip") != ord(" "))))
    marks[marked] = read(starts[marked], sizes[marked].clip(max=_READ))
    long = np.flatnonzero(sizes > _READ)
    marks[long] |= read(stops[long] - _READ, np.full(len(long), _READ))
    return marks


@cache
def _capitals() -> np.ndarray:
    return np.array([chr(point).istitle() for point in range(_CASED)] + [False])


def _first_letter(packed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether the first character of some UTF-8 bytes is a capital, and how many bytes it takes."""
    first, second, third = ((packed >> np.uint64(8 * at)).astype(np.uint8).astype(np.int32) for at in range(3))
    size = 1 + (first >= 0xC0) + (first >= 0xE0)
    two_bytes = (first & 0x1F) << 6 | second & 0x3F
    point = np.choose(size - 1, [first, two_bytes, two_bytes << 6 | third & 0x3F])
    return _capitals().take(point, mode="clip"), size


def _case_of(text: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Two capitals make a word UPPER."""
    packed, case = _bytes_at(text, starts), np.zeros(len(starts), np.uint8)
    unsure = np.flatnonzero((packed.astype(np.uint8) - np.uint8(ord("a")) >= 26) & (lengths > 0))
    capital, size = _first_letter(packed[unsure])
    second, _ = _first_letter(packed[unsure] >> (8 * size).astype(np.uint64))
    case[unsure] = capital * (1 + (second & (lengths[unsure] > size)))
    return case


@dataclass(frozen=True)
class _Spans:
    """Where the words around some uses lie in the text. One `outside` its document is empty, and at that's edge."""

    places: np.ndarray
    starts: np.ndarray
    stops: np.ndarray
    outside: np.ndarray


def _spans_around(corpus: Corpus, places: np.ndarray) -> _Spans:
    document = corpus.document_at(places)
    offset, size, first, count = (
        corpus.documents[name].to_numpy()[document, None] for name in ("offset", "bytes", "first", "size")
    )
    around = np.empty((len(places), 2 * REACH + 1), np.int64)
    around[:, REACH] = places
    for step in (-1, 1):
        for column in range(REACH + step, REACH + step * (REACH + 1), step):
            at = around[:, column - step] + step
            around[:, column] = at + step * (corpus.tokens.take(at, mode="wrap") == END)
    before, after = around < first, around >= first + count
    outside = before | after
    around[outside] = 0
    starts, lengths = corpus.spans(around)
    starts = offset + np.where(before, 0, np.where(after, size, starts))
    return _Spans(around, starts, starts + np.where(outside, 0, lengths), outside)


def read_surface(corpus: Corpus, places: np.ndarray) -> Surface:
    """The surface of the words at `places` and of their neighbors."""
    spans = _spans_around(corpus, places)
    gaps = _marks_between(corpus.bytes, spans.stops[:, :-1].ravel(), spans.starts[:, 1:].ravel())
    gaps = gaps.reshape(-1, 2 * REACH) | (spans.outside[:, :-1] != spans.outside[:, 1:]) * np.uint8(Mark.LINE)
    case = _case_of(corpus.bytes, spans.starts.ravel(), (spans.stops - spans.starts).ravel())
    return Surface(np.where(spans.outside, END, corpus.tokens[spans.places]), case.reshape(-1, 2 * REACH + 1), gaps)


def snippets(corpus: Corpus, places: np.ndarray, first: np.ndarray, last: np.ndarray) -> list[str]:
    """The text as written from the word `first` places from each use to the word `last` places from it."""
    spans, every = _spans_around(corpus, places), np.arange(len(places))
    starts = np.maximum(spans.starts[every, REACH + first], spans.starts[:, REACH] - _LONGEST_SIDE)
    stops = np.minimum(spans.stops[every, REACH + last], spans.stops[:, REACH] + _LONGEST_SIDE)
    texts = (corpus.bytes[start:stop].tobytes() for start, stop in zip(starts.tolist(), stops.tolist(), strict=True))
    return [" ".join(text.decode(errors="ignore").split()) for text in texts]

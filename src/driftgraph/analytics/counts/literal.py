"""Looking for some text among UTF-8 bytes, at many positions at once.

Letter case, Unicode composition and the style of quotes and hyphens make no difference, and a space stands for any
white space. A *span* is a row of a start and a stop among the bytes.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import Self

import numpy as np

from driftgraph.arrays import release

# The scripts that leave no space between words, where a match may start and end at any character.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U000323af]"
)
_SPACES = [character for character in map(chr, range(0x3001)) if character.isspace()]
_ALIKE = ("'’‘ʼ´`׳", '"“”„״', "-‐‑", "sSſ", "σςΣ", "iIİ", "ıI")
_BYTES_AT_ONCE = 1 << 20
_SAMPLED_BYTES = 20_000
_LONGEST_CHARACTER = 4


def is_word_character(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LM" or category == "Nd"


def _binds(character: str) -> bool:
    """Whether two such characters in a row belong to one word or number."""
    return is_word_character(character) and not UNSPACED.match(character)


_BINDS_IN_ASCII = np.array([byte < 0x80 and _binds(chr(byte)) for byte in range(256)])


def _bytes_beside(text: np.ndarray, at: np.ndarray, step: int, distance: int = 0) -> np.ndarray:
    """The bytes after the positions (`step` 1) or before them (-1). A position lies between two bytes."""
    return text.take(at + (distance if step > 0 else -1 - distance), mode="clip")


def _binds_beside(text: np.ndarray, at: np.ndarray, step: int) -> np.ndarray:
    nearest = _bytes_beside(text, at, step)
    binds, wide = _BINDS_IN_ASCII[nearest], np.flatnonzero(nearest >= 0x80)
    columns = [_bytes_beside(text, at[wide], step, distance) for distance in range(_LONGEST_CHARACTER)]
    distinct, which = np.unique(np.column_stack(columns[::step]).view("u4").ravel(), return_inverse=True)
    characters = (each.tobytes().decode(errors="ignore")[::step][:1] or " " for each in distinct)
    binds[wide] = np.array(list(map(_binds, characters)), bool)[which]
    return binds


@dataclass(frozen=True)
class _Character:
    """The ways in which the texts may write one character of a query."""

    variants: tuple[bytes, ...]
    repeats: bool = False

    @cached_property
    def _one_byte_sizes(self) -> np.ndarray:
        return np.array([bytes([byte]) in self.variants for byte in range(256)], np.int8)

    def _sizes(self, text: np.ndarray, at: np.ndarray, step: int) -> np.ndarray:
        """How many bytes it takes beside each position, or 0 where it is absent."""
        nearest = _bytes_beside(text, at, step)
        sizes = self._one_byte_sizes[nearest]
        for variant in (each[::step] for each in self.variants if len(each) > 1):
            rows = np.flatnonzero(nearest == variant[0])
            for distance in range(1, len(variant) if len(rows) else 0):
                rows = rows[_bytes_beside(text, at[rows], step, distance) == variant[distance]]
            sizes[rows] = len(variant)
        sizes[at >= len(text) if step > 0 else at <= 0] = 0
        return sizes

    def follow(self, text: np.ndarray, at: np.ndarray, step: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows of `at` beside which it stands, and the positions beyond it."""
        sizes = self._sizes(text, at, step)
        rows = np.flatnonzero(sizes)
        beyond = at[rows] + step * sizes[rows]
        going = np.arange(len(rows) if self.repeats else 0)
        while len(going):
            sizes = self._sizes(text, beyond[going], step)
            beyond[going] += step * sizes
            going = going[sizes > 0]
        return rows, beyond


_SPACE = _Character(tuple(space.encode() for space in _SPACES), repeats=True)
_DIGIT = _Character(tuple(str(digit).encode() for digit in range(10)))


@lru_cache(maxsize=4096)
def _character(typed: str) -> _Character:
    if typed == " ":
        return _SPACE
    alike = {typed, typed.lower(), typed.upper(), typed.title(), *"".join(each for each in _ALIKE if typed in each)}
    forms = {unicodedata.normalize(form, each) for each in alike if len(each) == 1 for form in ("NFC", "NFD")}
    return _Character(tuple(sorted(each.encode() for each in {typed, *forms})))


def _follow(
    characters: Sequence[_Character], text: np.ndarray, at: np.ndarray, step: int
) -> tuple[np.ndarray, np.ndarray]:
    rows = np.arange(len(at))
    for character in characters[::step]:
        if len(rows):
            kept, at = character.follow(text, at, step)
            rows = rows[kept]
    return rows, at


@dataclass(frozen=True)
class Literal:
    typed: str
    characters: tuple[_Character, ...]

    @classmethod
    def of(cls, typed: str, wildcards: bool = False) -> Self:
        """`typed` has plain spaces. With `wildcards`, each `?` is any digit."""
        return cls(typed, tuple(_DIGIT if wildcards and each == "?" else _character(each) for each in typed))

    def follow(self, text: np.ndarray, at: np.ndarray, step: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows of `at` after which (`step` 1) or before which (-1) it stands, and its other ends."""
        return _follow(self.characters, text, at, step)

    def is_whole(self, text: np.ndarray, spans: np.ndarray, regions: np.ndarray) -> np.ndarray:
        """Whether each span lies in one of the sorted `regions`, and cuts no run of letters or digits."""
        region = regions[np.searchsorted(regions[:, 0], spans[:, 0], "right").clip(1) - 1]
        whole = (region[:, 0] <= spans[:, 0]) & (spans[:, 1] <= region[:, 1])
        for side, step in enumerate((-1, 1)):
            if self.characters[-side] is _DIGIT or _binds(self.typed[-side]):
                # Texts follow each other without a space, so what lies past a region's edge is no neighbor.
                whole &= (spans[:, side] == region[:, side]) | ~_binds_beside(text, spans[:, side], step)
        return whole

    def _rarest(self, text: np.ndarray, regions: np.ndarray) -> tuple[int, set[int]]:
        """Which character to look for first, and the bytes that it may end in."""
        sample = text[regions[len(regions) // 2, 0] :][:_SAMPLED_BYTES]
        counts = np.bincount(sample, minlength=256) + len(sample) // 300  # each byte also costs a pass over the text
        lasts = {at: {each[-1] for each in one.variants} for at, one in enumerate(self.characters) if not one.repeats}
        return min(lasts.items(), key=lambda each: counts[list(each[1])].sum())

    def search(self, text: np.ndarray, regions: np.ndarray) -> Iterator[np.ndarray]:
        """The spans where it stands whole in the sorted `regions`, from a little of the text at a time."""
        if not len(regions):
            return
        rarest, lasts = self._rarest(text, regions)
        for first in range(regions[0, 0], regions[-1, 1], _BYTES_AT_ONCE):
            if regions[np.searchsorted(regions[:, 1], first, "right"), 0] >= first + _BYTES_AT_ONCE:
                continue
            part = text[first : min(first + _BYTES_AT_ONCE, regions[-1, 1])]
            at = first + 1 + np.flatnonzero(reduce(np.logical_or, (part == byte for byte in lasts)))
            rows, starts = _follow(self.characters[: rarest + 1], text, at, -1)
            rows, stops = _follow(self.characters[rarest + 1 :], text, at[rows], 1)
            if len(rows):
                spans = np.column_stack([starts[rows], stops])
                yield spans[self.is_whole(text, spans, regions)]
            release(text)

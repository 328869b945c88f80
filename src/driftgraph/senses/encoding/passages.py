"""From uses to the runs of word pieces that an encoder reads."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from driftgraph.ingest.formats.tokens import space_before
from driftgraph.senses.encoding.models import MARKS

REACH = 20  # pieces on each side of the word
MARKED_REACH = 54  # XL-LEXEME was trained on at most 128 pieces
_MOST_OWN, _LONGEST_SHARED = 16, 96  # pieces
_LETTERS = 600  # on each side; more than any reach


class Span(NamedTuple):
    start: int
    stop: int


class Pieces(NamedTuple):
    """A text's pieces, and which of them each of its words has."""

    ids: list[int]
    spans: list[Span]


@dataclass(frozen=True)
class Passage:
    """Use number `rows[i]` gets the mean of the pieces `spans[i]` of `ids`."""

    ids: tuple[int, ...]
    spans: tuple[Span, ...]
    rows: tuple[int, ...]


def _frame(plain: list[int], framed: list[int]) -> tuple[list[int], list[int]]:
    first = next(at for at in range(len(framed)) if framed[at : at + len(plain)] == plain)
    return framed[:first], framed[first + len(plain) :]


class OffsetCutter:
    """For a tokenizer of the library `tokenizers`, which tells where each piece came from."""

    def __init__(self, tokenizer: Any) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        self.opening, self.closing = _frame(self.ids("a"), tokenizer.encode("a").ids)

    def ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def pieces(self, text: str, words: Sequence[Span]) -> Pieces:
        found = self._tokenizer.encode(text, add_special_tokens=False)
        offsets = found.offsets
        spans = [
            Span(sum(stop <= word.start for _, stop in offsets), sum(start < word.stop for start, _ in offsets))
            for word in words
        ]
        return Pieces(found.ids, spans)


class PartCutter:
    """For a tokenizer without offsets: the words and the stretches between them are cut one by one."""

    def __init__(self, encode: Callable[..., list[int]]) -> None:
        self._encode = encode
        self.opening, self.closing = _frame(self.ids("a"), encode("a"))

    def ids(self, text: str) -> list[int]:
        return self._encode(text, add_special_tokens=False) if text.strip() else []

    def pieces(self, text: str, words: Sequence[Span]) -> Pieces:
        ids, spans, done = list[int](), {}, 0
        for word in sorted(set(words)):
            before = text[done : word.start].rstrip()  # in some vocabularies the space is part of the word
            ids += self.ids(before)
            own = self.ids(text[min(done + len(before), word.start) : word.stop])
            spans[word], done = Span(len(ids), len(ids) + len(own)), max(done, word.stop)
            ids += own
        return Pieces(ids + self.ids(text[done:]), [spans[word] for word in words])


# A tokenizer. `opening` and `closing` are the pieces that it puts around a text.
Cutter = OffsetCutter | PartCutter


def _joined(left: str, target: str, right: str) -> tuple[str, Span]:
    """Tables often lose the spaces around the word."""
    gap, left, right = space_before(target), left[-_LETTERS:].lstrip(), right[:_LETTERS].rstrip()
    left += gap if left[-1:].isalnum() or left.endswith((".", ",", ";", ":", "!", "?", ")")) else ""
    return left + target + (gap if right[:1].isalnum() else "") + right, Span(len(left), len(left) + len(target))


def _texts(usages: pd.DataFrame) -> dict[str, list[tuple[Span, int]]]:
    """Each distinct text, with its words and their rows."""
    texts = defaultdict(list)
    for row, (text, word) in enumerate(map(_joined, usages["left"], usages["target"], usages["right"])):
        texts[text].append((word, row))
    return texts


def passages(usages: pd.DataFrame, cutter: Cutter) -> Iterator[Passage]:
    """A window around each use. Uses whose windows in one text overlap share a passage."""
    for text, uses in _texts(usages).items():
        uses.sort()
        ids, spans = cutter.pieces(text, [word for word, _ in uses])
        runs: list[list[tuple[Span, int]]] = []
        for span, (_, row) in zip(spans, uses, strict=True):
            # A word that the tokenizer drops whole is given the piece that follows.
            span = Span(span.start, span.start + min(max(span.stop - span.start, 1), _MOST_OWN))
            near = runs and span.start - runs[-1][-1][0].stop < 2 * REACH
            if not near or span.stop - runs[-1][0][0].start + 2 * REACH > _LONGEST_SHARED:
                runs.append([])
            runs[-1].append((span, row))
        for run in runs:
            first, end = max(run[0][0].start - REACH, 0), max(span.stop for span, _ in run) + REACH
            window, shift = (*cutter.opening, *ids[first:end], *cutter.closing), len(cutter.opening) - first
            own = tuple(
                Span(min(span.start + shift, len(window) - 1), min(span.stop + shift, len(window))) for span, _ in run
            )
            yield Passage(window, own, tuple(row for _, row in run))


def marked_passages(usages: pd.DataFrame, cutter: Cutter) -> Iterator[Passage]:
    """XL-LEXEME's way (Cassotti et al. 2023): the word stands between two marks, and all the pieces are averaged."""
    before, after = (cutter.ids(mark) for mark in MARKS)
    for row, (text, word) in enumerate(map(_joined, usages["left"], usages["target"], usages["right"])):
        left, own, right = (
            cutter.ids(part.strip()) for part in (text[: word.start], text[slice(*word)], text[word.stop :])
        )
        ids = (
            *cutter.opening,
            *left[-MARKED_REACH:],
            *before,
            *own[:_MOST_OWN],
            *after,
            *right[:MARKED_REACH],
            *cutter.closing,
        )
        yield Passage(ids, (Span(0, len(ids)),), (row,))

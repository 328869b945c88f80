"""Lines of cells between tabs, as arrays over their bytes: the quick way through files with a token a line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from driftgraph.ingest.records import Annotation
from driftgraph.ingest.sources import Source
from driftgraph.simd import kernel

BLOCK_BYTES = 1 << 20
_TAB, _NEWLINE, _SPACE = b"\t\n "
_WHOLE, _START, _ANYWHERE = range(3)


@kernel
def _split(data: np.ndarray, role_of: np.ndarray, lines: np.ndarray, widths: np.ndarray, cells: np.ndarray) -> None:
    """Note where each line starts, how many cells it has, and the start and end of those that have a role."""
    line = column = start = 0
    for at in range(len(data)):
        byte = data[at]
        if byte > _NEWLINE or byte < _TAB:
            continue
        if column < len(role_of) and role_of[column] >= 0:
            cells[role_of[column], 0, line], cells[role_of[column], 1, line] = start, at
        column, start = column + 1, at + 1
        if byte == _NEWLINE:
            widths[line], lines[line + 1] = column, start
            line, column = line + 1, 0


@kernel
def _match(
    data: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    words: np.ndarray,
    bounds: np.ndarray,
    opens: np.ndarray,
    how: int,
    found: np.ndarray,
) -> None:
    for row in range(len(starts)):
        start, size = starts[row], ends[row] - starts[row]
        if size == 0 or (how != _ANYWHERE and not opens[data[start]]):
            continue
        for word in range(len(bounds) - 1):
            first, length = bounds[word], bounds[word + 1] - bounds[word]
            if length > size or (how == _WHOLE and length != size):
                continue
            for shift in range(size - length + 1 if how == _ANYWHERE else 1):
                same = 0
                while same < length and data[start + shift + same] == words[first + same]:
                    same += 1
                if same == length:
                    found[row] = True
                    break


@kernel
def _differ(data: np.ndarray, starts: np.ndarray, ends: np.ndarray, found: np.ndarray) -> None:
    for row in range(1, len(starts)):
        size, same = ends[row] - starts[row], 0
        if size == ends[row - 1] - starts[row - 1]:
            while same < size and data[starts[row] + same] == data[starts[row - 1] + same]:
                same += 1
            found[row] = same < size


@kernel
def _gather(data: np.ndarray, starts: np.ndarray, ends: np.ndarray, targets: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(starts)):
        # Unsigned positions spare a test for negative ones at every byte.
        start, target = np.uint64(starts[row]), np.uint64(targets[row])
        for offset in range(np.uint64(ends[row] - starts[row])):
            out[target + offset] = data[start + offset]


@cache
def _packed(words: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The words' bytes, their bounds in those, and for each byte whether a word starts with it."""
    encoded = [word.encode() for word in words]
    opens = np.isin(np.arange(256), [word[0] for word in encoded])
    return np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)]), opens


@dataclass(frozen=True, slots=True)
class Column:
    """Cell `i` is `data[starts[i]:ends[i]]`."""

    data: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Column":
        return Column(self.data, self.starts[rows], self.ends[rows])

    @property
    def sizes(self) -> np.ndarray:
        return self.ends - self.starts

    def text(self, row: int) -> str:
        return self.data[self.starts[row] : self.ends[row]].tobytes().decode()

    def byte(self, offset: int) -> np.ndarray:
        """Each cell's byte at this offset from its start or, if negative, from its end; 0 in a shorter cell."""
        at = (self.starts if offset >= 0 else self.ends) + offset
        return self.data.take(at, mode="clip") * ((at >= self.starts) & (at < self.ends))

    def _matches(self, words: tuple[str, ...], how: int) -> np.ndarray:
        found = np.zeros(len(self.starts), bool)
        _match(self.data, self.starts, self.ends, *_packed(words), how, found)
        return found

    def equals(self, *words: str) -> np.ndarray:
        return self._matches(words, _WHOLE)

    def starts_with(self, *words: str) -> np.ndarray:
        return self._matches(words, _START)

    def contains(self, *words: str) -> np.ndarray:
        return self._matches(words, _ANYWHERE)

    def changes(self, before: str | None) -> np.ndarray:
        """Which cells differ from the one above. `before` stands above the first."""
        found = np.ones(len(self.starts), bool)
        _differ(self.data, self.starts, self.ends, found)
        found[:1] = len(found) and self.text(0) != before
        return found

    def cut(self, front: np.ndarray | int, back: np.ndarray | int) -> "Column":
        starts = np.minimum(self.starts + front, self.ends)
        return Column(self.data, starts, np.maximum(self.ends - back, starts))

    def blanked(self, rows: np.ndarray) -> "Column":
        return Column(self.data, self.starts, np.where(rows, self.starts, self.ends))

    def otherwise(self, other: "Column") -> "Column":
        """These cells, and `other`'s where they are blank."""
        blank = self.starts == self.ends
        return Column(self.data, np.where(blank, other.starts, self.starts), np.where(blank, other.ends, self.ends))

    def copy_into(self, out: np.ndarray, targets: np.ndarray) -> None:
        _gather(self.data, self.starts, self.ends, targets, out)


class Grid:
    """A block of whole lines. Only the `wanted` columns are found; any other is blank."""

    def __init__(self, block: bytes, wanted: Sequence[int], first_line: int) -> None:
        data = np.frombuffer(block if block.endswith(b"\n") else block + b"\n", np.uint8)
        count = np.count_nonzero(data == _NEWLINE)
        self._roles = {column: role for role, column in enumerate(sorted({at for at in wanted if at >= 0}))}
        role_of = np.full(max(self._roles, default=0) + 1, -1)
        role_of[list(self._roles)] = range(len(self._roles))
        bounds, self.widths = np.zeros(count + 1, np.int64), np.empty(count, np.int64)
        self._cells = np.zeros((len(self._roles) + 1, 2, count), np.int64)
        _split(data, role_of, bounds, self.widths, self._cells)
        self.lines = Column(data, bounds[:-1], bounds[1:] - 1)
        self.first_line = first_line

    def column(self, at: int) -> Column:
        return Column(self.lines.data, *self._cells[self._roles.get(at, -1)])

    def blank_lines(self) -> np.ndarray:
        lines = self.lines
        blank = lines.sizes == 0
        for row in np.flatnonzero(~blank & (lines.byte(0) <= _SPACE)).tolist():
            blank[row] = not lines.text(row).strip("\0 \t")
        return blank


def blocks(source: Source, boundary: bytes = b"\n") -> Iterator[bytes]:
    """The file in blocks that end at a `boundary`, where it has one."""
    rest = b""
    for block in source.utf8_blocks(BLOCK_BYTES):
        cut = block.rfind(boundary) + len(boundary) if len(block) >= BLOCK_BYTES else 0
        cut = cut if cut >= len(boundary) else len(block)
        yield rest + block[:cut]
        rest = block[cut:]
    if rest:
        yield rest


class Run:
    """A block's tokens, laid out as text and labels so that any stretch of them can be added to an annotation.

    `spaced` tokens have a space before them, and `last` ones end a sentence. One that is not `written` is a further
    word of a contraction, and shares the text of the token before it.
    """

    def __init__(self, written: Column, label: Sequence[Column], spaced: np.ndarray, last: np.ndarray) -> None:
        sizes = written.sizes
        self._text_bounds = np.concatenate([[0], np.cumsum(sizes + (spaced & (sizes > 0)))])
        starts = self._text_bounds[1:] - sizes
        text = np.full(self._text_bounds[-1], _SPACE, np.uint8)
        written.copy_into(text, starts)
        if not sizes.all():
            owner = np.maximum.accumulate(np.where(sizes > 0, np.arange(len(sizes)), 0))
            starts, sizes = starts[owner], sizes[owner]
        widths = [column.sizes + 1 for column in label]
        self._label_bounds = np.concatenate([[0], np.cumsum(sum(widths))])
        labels, targets = np.full(self._label_bounds[-1], _TAB, np.uint8), self._label_bounds[:-1]
        for column, width in zip(label, widths, strict=True):
            column.copy_into(labels, targets)
            targets = targets + width
        labels[targets - 1] = _NEWLINE
        self._text, self._labels = text.tobytes(), labels.tobytes()
        self._starts, self._sizes, self._last = starts, sizes, last
        self.taken = 0

    def move_into(self, annotation: Annotation, until: int | None = None) -> None:
        """Add the tokens that have not been taken yet, up to but not including `until`."""
        first, end = self.taken, len(self._starts) if until is None else until
        if end <= first:
            return
        begin = int(self._text_bounds[first] if annotation.text else min(self._starts[first], self._text_bounds[end]))
        text = self._text[begin : self._text_bounds[end]]
        labels = self._labels[self._label_bounds[first] : self._label_bounds[end]]
        starts = np.maximum(self._starts[first:end] - begin, 0)
        annotation.extend(text, labels, starts, self._sizes[first:end], self._last[first:end])
        self.taken = end


def marks_after(tokens: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """For the lines `tokens`: whether a marked line stands before the first, between each two, and after the last."""
    found = np.zeros(len(tokens) + 1, bool)
    found[np.searchsorted(tokens, np.flatnonzero(marks))] = True
    return found

"""What a format's reader hands over, and the account kept of what was read and left out."""

import struct
from array import array
from dataclasses import dataclass, field
from typing import Self, TypedDict

import numpy as np

from driftgraph.ingest.dates import Date

# A token's text, lemma and tag. The last two are empty where the input has none.
Form = tuple[str, str, str]

_SIZES = struct.Struct("<4Q")


def form_of(label: str) -> Form:
    """A label is a form, with its lemma and tag after tabs if it has them."""
    form, _, rest = label.partition("\t")
    lemma, _, tag = rest.partition("\t")
    return form, lemma, tag


class Annotation:
    """A text that comes already split into tokens.

    Token `i` is `lengths[i]` bytes of `text` from `starts[i]`. Line `i` of `labels` is its form, lemma and tag with
    tabs between them, so that millions of tokens need no Python object each.
    """

    def __init__(self) -> None:
        self.text = bytearray()
        self.labels = bytearray()
        self.starts = array("I")
        self.lengths = array("I")
        self.sentence_ends = array("I")

    def _label(self, form: str, lemma: str, tag: str) -> None:
        if not (form + lemma + tag).isprintable():
            form, lemma, tag = (" ".join(part.split()) for part in (form, lemma, tag))
        self.labels += f"{form}\t{lemma}\t{tag}\n".encode()

    def add(self, form: str, lemma: str = "", tag: str = "", before: str = " ") -> None:
        if before and self.text:
            self.text += before.encode()
        encoded = form.encode()
        self._label(form, lemma, tag)
        self.starts.append(len(self.text))
        self.lengths.append(len(encoded))
        self.text += encoded

    def add_within_last(self, form: str, lemma: str, tag: str) -> None:
        """Add a further word of a contraction (German "zum"), which shares the last token's text."""
        self._label(form, lemma, tag)
        self.starts.append(self.starts[-1])
        self.lengths.append(self.lengths[-1])

    def end_sentence(self) -> None:
        if self.starts:
            self.sentence_ends.append(len(self.starts) - 1)

    def extend(self, text: bytes, labels: bytes, starts: np.ndarray, lengths: np.ndarray, ends: np.ndarray) -> None:
        """Add many tokens at once. `starts` count from the start of `text`, and `ends` marks the last of sentences."""
        self.sentence_ends.frombytes((np.flatnonzero(ends) + len(self.starts)).astype(np.uint32).tobytes())
        self.starts.frombytes((starts + len(self.text)).astype(np.uint32).tobytes())
        self.lengths.frombytes(lengths.astype(np.uint32).tobytes())
        self.text += text
        self.labels += labels

    def to_bytes(self) -> bytes:
        sizes = _SIZES.pack(len(self.text), len(self.labels), len(self.starts), len(self.sentence_ends))
        return b"".join((sizes, self.text, self.labels, self.starts, self.lengths, self.sentence_ends))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        text, labels, tokens, sentences = _SIZES.unpack_from(data)
        made, rest = cls(), memoryview(data)[_SIZES.size :]
        made.text += rest[:text]
        made.labels += rest[text : text + labels]
        rest = rest[text + labels :]
        for numbers, count in ((made.starts, tokens), (made.lengths, tokens), (made.sentence_ends, sentences)):
            numbers.frombytes(rest[: count * numbers.itemsize])
            rest = rest[count * numbers.itemsize :]
        return made


@dataclass(slots=True)
class Record:
    """One text, with its date as the input gives it. `place` locates it inside its file."""

    content: str | Annotation
    date: object = None
    metadata: dict[str, str] = field(default_factory=dict)
    place: str = ""
    tokenized: bool = False

    @property
    def size(self) -> int:
        """About how many bytes the text has."""
        return len(self.content.text if isinstance(self.content, Annotation) else self.content)

    @property
    def is_empty(self) -> bool:
        content = self.content
        return not content.starts if isinstance(content, Annotation) else not content or content.isspace()


@dataclass(slots=True)
class Document:
    record: Record
    date: Date
    source: str


class LeftAside(TypedDict):
    """The text in one other language. `share` is of all the words read, and `source` is the text with the most."""

    language: str
    name: str
    words: int
    share: float
    source: str


@dataclass
class Report:
    """What was understood of the inputs, and everything that was left out, with examples."""

    understood: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)
    unsettled_order: str | None = None
    left_aside: list[LeftAside] = field(default_factory=list)  # the largest first
    notices: list[str] = field(default_factory=list)  # warnings that count nothing

    def understand(self, what: str) -> None:
        if what not in self.understood and len(self.understood) < 20:
            self.understood.append(what)

    def count(self, what: str, where: str, times: int = 1) -> None:
        self.counts[what] = self.counts.get(what, 0) + times
        examples = self.examples.setdefault(what, [])
        if len(examples) < 5:
            examples.append(where)

    def warnings(self) -> list[str]:
        return self.notices + [
            f"{what}: {count:,} ({'; '.join(self.examples[what])}{'; ...' if count > 5 else ''})."
            for what, count in self.counts.items()
        ]

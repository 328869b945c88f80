"""What a format's reader hands over, and the account kept of what was read and left out."""

from array import array
from dataclasses import dataclass, field

# A token's text, lemma and tag. The last two are empty where the input has none.
Form = tuple[str, str, str]


class Annotation:
    """A text that comes already split into tokens, put together a token at a time."""

    def __init__(self) -> None:
        self.text = bytearray()
        self.forms: list[Form] = []
        self.starts = array("I")
        self.lengths = array("I")
        self.sentence_ends = array("I")

    def add(self, form: str, lemma: str = "", tag: str = "", before: str = " ") -> None:
        if before and self.text:
            self.text += before.encode()
        encoded = form.encode()
        self.forms.append((form, lemma, tag))
        self.starts.append(len(self.text))
        self.lengths.append(len(encoded))
        self.text += encoded

    def add_within_last(self, form: str, lemma: str, tag: str) -> None:
        """Add a further word of a contraction (German "zum"), which shares the last token's text."""
        self.forms.append((form, lemma, tag))
        self.starts.append(self.starts[-1])
        self.lengths.append(self.lengths[-1])

    def end_sentence(self) -> None:
        if self.forms:
            self.sentence_ends.append(len(self.forms) - 1)


@dataclass(slots=True)
class Record:
    """One text, with its date as the input gives it. `place` locates it inside its file."""

    content: str | Annotation
    date: object = None
    metadata: dict[str, str] = field(default_factory=dict)
    place: str = ""
    tokenized: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.content.forms if isinstance(self.content, Annotation) else self.content.strip())


@dataclass
class Report:
    """What was understood of the inputs, and everything that was left out, with examples."""

    understood: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)
    unsettled_order: str | None = None

    def understand(self, what: str) -> None:
        if what not in self.understood and len(self.understood) < 20:
            self.understood.append(what)

    def count(self, what: str, where: str) -> None:
        self.counts[what] = self.counts.get(what, 0) + 1
        examples = self.examples.setdefault(what, [])
        if len(examples) < 5:
            examples.append(where)

    def warnings(self) -> list[str]:
        return [
            f"{what}: {count:,} ({'; '.join(self.examples[what])}{'; ...' if count > 5 else ''})."
            for what, count in self.counts.items()
        ]

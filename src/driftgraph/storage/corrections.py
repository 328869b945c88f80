"""What a user has corrected: the kinds of some words, and phrases to leave out.

They lie beside the labels and, like those, name no place in the corpus, so they outlive any rebuild.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from driftgraph.errors import StudyError
from driftgraph.jsontext import load_json, to_json
from driftgraph.storage.folder import Folder, write_atomically

FILE = "corrections.json"


@dataclass(frozen=True)
class Corrections:
    kinds: dict[str, str] = field(default_factory=dict)  # of words
    excluded: tuple[str, ...] = ()  # queries

    @classmethod
    def load(cls, parent: Path) -> Self:
        """From the folder that holds the file: a study's `labels`, or the stage that was made with them."""
        if not (file := parent / FILE).exists():
            return cls()
        try:
            stored = load_json(file)
            return cls(dict(stored["kinds"]), tuple(stored["excluded"]))
        except (ValueError, KeyError, TypeError) as error:
            raise StudyError(f"{file} is damaged ({error}). Mend it, or delete it to undo every correction.") from error

    def save(self, parent: Path) -> None:
        parent.mkdir(exist_ok=True)
        write_atomically(parent / FILE, to_json(self))


def kept_in(folder: Folder) -> Path:
    return folder.path / "labels"

"""`study.senses`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from driftgraph.api.base import OpenStudy, PathLike
from driftgraph.errors import InputError
from driftgraph.questions.arguments import Words, word_list
from driftgraph.questions.change.changes import changes
from driftgraph.questions.senses import inventory
from driftgraph.storage.outputs import write_file
from driftgraph.storage.tables import write_table

if TYPE_CHECKING:
    from driftgraph.questions.senses.labelling import Labelling


class StudySenses:
    def __init__(self, study: OpenStudy) -> None:
        self._study = study

    def _shares_of(self, words: list[str], kind: str) -> pd.DataFrame:
        shares = self.shares()
        return shares[shares["word"].isin(words) & (shares["kind"] == kind)].reset_index(drop=True)

    def add_labels(self, *files: PathLike, columns: str | None = None) -> dict[str, int]:
        """Keep the labels of usage tables in the study. Counts the rows: new, changed, known and unlabelled."""
        from driftgraph.ingest.usages import read_usages
        from driftgraph.pipeline.commands.senses import import_labels

        return import_labels(self._study.folder, read_usages(list(map(Path, files)), columns))

    def label(self, word: str, place: int, sense: str | None) -> None:
        """Label the use at `place`, as `labelling` and `uses` give it. None takes its label back."""
        from driftgraph.senses.in_study.labelling import label

        label(self._study.snapshot, word, place, sense)

    def labelling(self, word: str, top: int = 5) -> "Labelling":
        """The uses to label next, and the shares and accuracy that the labels so far give. It writes nothing."""
        from driftgraph.questions.senses.labelling import progress

        return self._study.ask(progress, word, top)

    def tag(self, words: Words | None = None, encoder: str | None = None) -> pd.DataFrame:
        """Label every use of the labelled words, write the senses to the graph, and return their shares."""
        from driftgraph.pipeline.commands import senses

        return self._shares_of(senses.tag(self._study.folder, word_list(words), encoder), "tagged")

    def induce(self, words: Words | None = None) -> pd.DataFrame:
        """Find the senses of `words`, by default the 20 most changed, write them to the graph, and return shares.

        Examples:
            >>> set(study.senses.induce("uniform")["kind"])
            {'induced'}
        """
        from driftgraph.pipeline.commands import senses

        wanted = word_list(words) or self._study.ask(changes)["word"].tolist()
        return self._shares_of(senses.induce(self._study.folder, wanted), "induced")

    def shares(self, word: str | None = None) -> pd.DataFrame:
        """Each sense's share in each period with a 95% interval, and when it was born or died."""
        return self._study.ask(inventory.shares, word)

    def uses(self, word: str, sense: str | None = None, top: int | None = None) -> pd.DataFrame:
        """Each use of the word, or `top` of them over time: its sentence, date, `sense` and the `certainty`."""
        return self._study.ask(inventory.quoted_uses, word, sense, top)

    def describe(self, word: str, examples: int = 3) -> list[inventory.Sense]:
        """The word's senses, each with its context words, its shares, and sentences that show it."""
        return self._study.ask(inventory.describe, word, examples)

    def to_label(self, words: Words | None = None, top: int | None = 30) -> pd.DataFrame:
        """For each word, the uses that a label would help most: the least certain, or at first a spread over time.

        Examples:
            >>> len(study.senses.to_label("uniform", top=10))
            10
        """
        return self._study.ask(inventory.to_label, words, top)

    def export(self, out: PathLike, words: Words | None = None, top: int | None = 30) -> int:
        """Write `to_label` as a CSV or xlsx file with an empty column `sense`, and return its number of rows."""
        if Path(out).exists():
            raise InputError(f"{out} exists, and may hold labels. Name a new file.")
        table = self.to_label(words, top)
        write_file(Path(out), (".xlsx", ".csv"), partial(write_table, table))
        return len(table)

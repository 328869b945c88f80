"""`study.corrections`."""

from collections.abc import Mapping

import pandas as pd

from driftgraph.api.base import OpenStudy
from driftgraph.questions.change.changes import changes
from driftgraph.questions.study.correction_table import corrections


class StudyCorrections:
    """The study keeps corrections as it keeps labels, and every later build takes them up."""

    def __init__(self, study: OpenStudy) -> None:
        self._study = study

    def overrule(self, kinds: Mapping[str, str | None]) -> pd.DataFrame:
        """Give words these kinds, as in {"cash": "name"}, and return their rows of `changes`. None undoes that."""
        from driftgraph.pipeline.commands import correct

        correct.overrule(self._study.folder, kinds)
        return self._study.ask(changes, None, words=list(kinds))

    def exclude(self, *queries: str, undo: bool = False) -> pd.DataFrame:
        """Set aside the uses inside these phrases or patterns, as in "budget repair*", and return `table()`."""
        from driftgraph.pipeline.commands import correct

        correct.exclude(self._study.folder, queries, undo)
        return self.table()

    def table(self) -> pd.DataFrame:
        """Every correction: the `text`, and its kind or `excluded`."""
        return self._study.ask(corrections)

"""The part of `Study` that compares groups of texts. docs/questions.md explains it."""

import pandas as pd

from driftgraph.api.base import OpenStudy
from driftgraph.errors import DatabaseError, StudyError
from driftgraph.questions.arguments import Words
from driftgraph.questions.groups import differences, gap
from driftgraph.questions.groups.gap import Gap
from driftgraph.questions.queries import with_notes
from driftgraph.questions.subset import Where
from driftgraph.storage.snapshot import Snapshot


class Groups(OpenStudy):
    """Groups are the values of one field. They are compared within periods, and `within` any other fields.

    A comparison is kept in the study and its graph, so that asking again costs nothing.
    """

    def _keep(self, snapshot: Snapshot, compared: differences.Compared) -> list[str]:
        """Store what the study lacks. The answer stands even if that fails, so this returns notes and never raises."""
        known = {each.key for each in differences.stored(snapshot)}
        if not (new := [each for each in compared.comparisons if each.summary.key not in known]):
            return []
        from driftgraph.pipeline.commands.keeping import MOST_KEPT, keep

        snapshot.close()
        try:
            dropped = [each.summary.contrast for each in keep(self.folder, snapshot.manifest, new)]
        except (StudyError, DatabaseError) as error:
            return [f"This comparison is not kept in the study. {error}"]
        return [
            f"A study keeps {MOST_KEPT} comparisons, so {each.first} against {each.other} is let go."
            for each in dropped
        ]

    def groups(
        self,
        field: str,
        first: str | None = None,
        second: str | None = None,
        within: Words | None = None,
        where: Where = None,
        words: Words | None = None,
        names: bool = True,
        verdict: str | None = None,
        kind: str | None = None,
        top: int | None = 20,
    ) -> pd.DataFrame:
        """Words by how differently two groups use them. A group without a `second` is set against the rest.

        With no `first`, each group is. `words` may be any queries, and the other filters are those of `changes`.

        Examples:
            >>> len(study.groups("party", "Democratic", "Republican", top=5))
            5
        """
        asked = field, first, second, within, where

        def answer(snapshot: Snapshot) -> tuple[Snapshot, pd.DataFrame]:
            return snapshot, differences.groups(snapshot, *asked, words, names, verdict, kind, top)

        snapshot, table = self.ask(answer)
        return with_notes(table, *table.attrs["notes"], *self._keep(snapshot, differences.compare(snapshot, *asked)))

    def gap(
        self,
        field: str,
        first: str | None = None,
        second: str | None = None,
        word: str | None = None,
        within: Words | None = None,
        where: Where = None,
        examples: int = 3,
    ) -> Gap:
        """How far apart two groups are in each period, whether that grew, and which moved first.

        It is about their common vocabulary or, with sentences from each, about one `word` or query.
        """

        def answer(snapshot: Snapshot) -> tuple[Snapshot, Gap]:
            return snapshot, gap.gap(snapshot, field, first, second, word, within, where, examples)

        snapshot, found = self.ask(answer)
        notes = self._keep(snapshot, differences.compare(snapshot, field, first, second, within, where))
        return {**found, "notes": [*found["notes"], *notes]}

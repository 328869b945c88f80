"""The part of `Study` that compares groups of texts. docs/questions.md explains it."""

from typing import Any

import pandas as pd

from driftgraph.api.base import OpenStudy
from driftgraph.errors import DatabaseError, StudyError
from driftgraph.questions.arguments import Words
from driftgraph.questions.groups import differences, gap
from driftgraph.questions.groups.gap import Gap
from driftgraph.questions.queries import with_notes
from driftgraph.questions.subset import Where


class Groups(OpenStudy):
    """Groups are the values of one field. They are compared within periods, and `within` any other fields.

    A comparison is kept in the study and its graph, so that asking again costs nothing.
    """

    def _keep(self, *contrast: Any) -> list[str]:
        """Store what the study lacks. The answer stands even if that fails, so this returns notes and never raises."""
        snapshot, compared = self.ask(lambda snapshot: (snapshot, differences.compare(snapshot, *contrast)))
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
        contrast = field, first, second, within, where
        table = self.ask(differences.groups, *contrast, words, names, verdict, kind, top)
        return with_notes(table, *table.attrs["notes"], *self._keep(*contrast))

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
        found = self.ask(gap.gap, field, first, second, word, within, where, examples)
        return {**found, "notes": [*found["notes"], *self._keep(field, first, second, within, where)]}

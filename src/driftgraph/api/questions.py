"""The part of `Study` that asks about queries, frequencies and groups. docs/questions.md explains each."""

from typing import Literal

import numpy as np
import pandas as pd

from driftgraph.api.base import OpenStudy
from driftgraph.questions import queries, subset
from driftgraph.questions.arguments import When, Words
from driftgraph.questions.counts import axis, collocates, concordance, frequency, keywords, trends
from driftgraph.questions.counts.collocates import Side
from driftgraph.questions.counts.concordance import Order
from driftgraph.questions.counts.trends import Kind
from driftgraph.questions.subset import Where


class Questions(OpenStudy):
    """A query is a word, a phrase ("human rights"), a pattern ("disarm*") or several of those ("poverty|hunger").

    `where` chooses texts, as "party=Whig" or {"party": "Whig"}. `by` is period, year, month, all, a field, or a time
    and a field. A table's `attrs["notes"]` says what a query matched, and what counts as one source.
    """

    def fields(self) -> pd.DataFrame:
        """The values of the texts' fields, with how much text each has."""
        return self.ask(subset.fields)

    def matches(self, query: str, where: Where = None, top: int | None = 20) -> pd.DataFrame:
        """The words and phrases that a query matches, with their counts.

        Examples:
            >>> study.matches("immigr*").iloc[0, 0]
            'immigration'
        """
        return self.ask(queries.matches, query, where, top)

    def places(
        self,
        word: str,
        period: When | None = None,
        near: str | None = None,
        sense: str | None = None,
        where: Where = None,
    ) -> np.ndarray:
        """A query's places in the corpus: all, or those in one period, beside another query, or of one sense."""
        return self.ask(concordance.narrowed, word, period, near, sense, where).places

    def concordance(
        self,
        word: str,
        period: When | None = None,
        near: str | None = None,
        sense: str | None = None,
        top: int | None = 20,
        where: Where = None,
        sort: Order = "date",
        sample: int | None = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Dated, cited sentences with a query: `top` spread evenly over time or, in their place, a random `sample`.

        Examples:
            >>> study.concordance("human rights", top=1).loc[0, "target"].lower()
            'human rights'
        """
        return self.ask(concordance.concordance, word, period, near, sense, top, where, sort, sample, seed)

    def collocates(
        self,
        query: str,
        other: str | None = None,
        by: Words = "period",
        window: int = 5,
        side: Side = "both",
        min_count: int = 3,
        sort: Literal["log_dice", "log_likelihood", "count"] = "log_dice",
        period: When | None = None,
        where: Where = None,
        top: int | None = 20,
    ) -> pd.DataFrame:
        """The `top` words near a query in each period or group, and beside them those of an `other` query.

        Examples:
            >>> study.collocates("nuclear", by="all", top=1).loc[0, "word"]
            'weapons'
        """
        return self.ask(collocates.collocates, query, other, by, window, side, min_count, sort, period, where, top)

    def collocate_shifts(
        self,
        query: str,
        split: When | None = None,
        window: int = 5,
        side: Side = "both",
        where: Where = None,
        top: int | None = 20,
    ) -> pd.DataFrame:
        """The `top` collocates that a query gained from the period `split` on, and the `top` that it lost."""
        return self.ask(collocates.collocate_shifts, query, split, window, side, where, top)

    def frequency(self, queries: Words, by: Words = "year", where: Where = None) -> pd.DataFrame:
        """How often each query occurs, a million words, with intervals."""
        return self.ask(frequency.frequency, queries, by, where)

    def trends(
        self, kind: Kind | None = None, words: Words | None = None, where: Where = None, top: int | None = 20
    ) -> pd.DataFrame:
        """The words that rise, fall or burst in frequency. `words` asks about those words or queries alone.

        Examples:
            >>> bool(study.trends(words=["jobs"]).loc[0, "slope"] > 0)
            True
        """
        return self.ask(trends.trends, kind, words, where, top)

    def keywords(
        self,
        field: str,
        value: When,
        other: When | None = None,
        words: Words | None = None,
        where: Where = None,
        top: int | None = 20,
    ) -> pd.DataFrame:
        """The words typical of the texts whose `field`, or "period", has `value`, against the `other` or the rest."""
        return self.ask(keywords.keywords, field, value, other, words, where, top)

    def axis(
        self,
        query: str,
        toward: Words,
        away: Words | None = None,
        by: Words = "period",
        where: Where = None,
        period: When | None = None,
    ) -> pd.DataFrame:
        """How far a query's contexts lean `toward` some words and `away` from others, with a shuffled control."""
        return self.ask(axis.axis, query, toward, away, by, where, period)

"""`Study`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

import pandas as pd

from driftgraph.api.base import PathLike
from driftgraph.api.corrections import StudyCorrections
from driftgraph.api.groups import Groups
from driftgraph.api.questions import Questions
from driftgraph.api.senses import StudySenses
from driftgraph.questions.arguments import When, Words, row_limit, word_list
from driftgraph.questions.change import changes, robustness, turnover
from driftgraph.questions.graphs import counterpart, decay, dynamics, forecast, similarity, vectors, weak_links
from driftgraph.questions.graphs.decay import Decay
from driftgraph.questions.graphs.dynamics import Dynamics
from driftgraph.questions.graphs.forecast import Forecast
from driftgraph.questions.study import info
from driftgraph.questions.study.info import Info
from driftgraph.questions.study.last_change import last_change
from driftgraph.questions.subset import Where
from driftgraph.storage.outputs import write_file

if TYPE_CHECKING:
    import networkx as nx
    from gensim.models import KeyedVectors

    from driftgraph.present.figures.chart import Chart
    from driftgraph.questions.change.word import Story


class Study(Questions, Groups):
    """A study on disk. Each call answers from its latest version, whoever changed it.

    Words may be given in any letter case, and periods by name or by a year that they hold.
    `top=None` asks for every row.
    """

    def analyze(
        self,
        neighbors: int | None = None,
        order: int | None = None,
        encoder: str | bool | None = None,
        encoder_words: Words | None = None,
    ) -> Self:
        """Compute weak links, decay, the VAR model and the forecast, and write them and the changes to the graph."""
        from driftgraph.pipeline.commands import building

        self.close()
        second_look = {"encoder": encoder, "encoder_words": encoder_words}
        building.analyze(self.folder, {"neighbors": neighbors, "order": order}, second_look)
        return self

    def push(self, neo4j: str | None = None, name: str | None = None, move: bool = False) -> str:
        """Copy the graph into Neo4j and return its name there. With `move`, the study lives there from now on."""
        from driftgraph.pipeline.commands import building

        self.close()
        return building.push(self.folder, neo4j, name, move)

    def undo(self) -> str:
        """Return to the version before the last change, and say what that change was. A second call redoes it."""
        from driftgraph.pipeline.commands.undo import undo

        self.close()
        return str(last_change(undo(self.folder)))

    def info(self) -> Info:
        """Sizes, periods, settings and warnings.

        Examples:
            >>> study.info()["periods"][0]["start"]
            1790.0
        """
        return self.ask(info.info)

    def changes(
        self,
        top: int | None = 20,
        between: Sequence[When] | None = None,
        words: Words | None = None,
        names: bool = True,
        verdict: str | None = None,
        kind: str | None = None,
        where: Where = None,
    ) -> pd.DataFrame:
        """Words by how much they changed: over the whole study, or `between` two periods.

        `words` ranks only those words or queries, `kind` lists one kind of change, and `names=False` leaves out likely
        proper names. With `where`, change is measured in those texts alone.

        Examples:
            >>> study.changes(words=["uniform"]).loc[0, "kind"]
            'sense'
        """
        return self.ask(changes.changes, top, between, words, names, verdict, kind, where)

    def robustness(
        self, words: Words | None = None, runs: int = 10, where: Where = None, top: int | None = 20
    ) -> pd.DataFrame:
        """How often the verdicts of `words`, or of the `top` most changed, hold with other seeds and boundaries."""
        return self.ask(robustness.robustness, words, runs, where, top)

    def turnover(self, top: int | None = 20) -> pd.DataFrame:
        """New and vanished words, the `top` most widespread of each kind.

        Examples:
            >>> sorted(set(study.turnover(5)["kind"]))
            ['new', 'vanished']
        """
        return self.ask(turnover.turnover, top)

    def weak_links(self, top: int | None = 20, weight: str | None = None) -> pd.DataFrame:
        """Core words by the ratio of their strongest TISS link to their weakest.

        Examples:
            >>> list(study.weak_links(5))[:4]
            ['word', 'ratio', 'min_link', 'max_link']
        """
        return self.ask(weak_links.weak_links, top, weight)

    def decay(self, weight: str | None = None) -> Decay:
        """How self-similarity falls with distance in time, beside the same on shuffled dates (`control`).

        Examples:
            >>> study.decay()["slope"] < 0
            True
        """
        return self.ask(decay.decay, weight)

    def dynamics(self, neighbors: int | None = None, order: int | None = None, top: int | None = 20) -> Dynamics:
        """The VAR model's fit and prediction error, and its `negative` relationships.

        Examples:
            >>> study.dynamics(neighbors=5)["neighbors"]
            5
        """
        return self.ask(dynamics.dynamics, neighbors, order, top)

    def forecast(self, word: str | None = None, method: str | None = None) -> Forecast:
        """How well each method foresaw the last periods and, for a core `word`, its neighbors in the next.

        Examples:
            >>> len(study.forecast("union")["neighbors"])
            10
        """
        return self.ask(forecast.forecast, word, method)

    def word(self, word: str, examples: int = 3, where: Where = None) -> Story:
        """A word's or query's story: verdict, trajectory, neighbors, driving context words, sentences and senses.

        Examples:
            >>> study.word("uniform")["examples"]["after"][0]["target"]
            'uniform'
        """
        from driftgraph.questions.change.word import story

        return self.ask(story, word, examples, where)

    @property
    def senses(self) -> StudySenses:
        """Tagging, induction, and the senses' shares."""
        return StudySenses(self)

    @property
    def corrections(self) -> StudyCorrections:
        """Overruling kinds, and excluding phrases."""
        return StudyCorrections(self)

    def counterpart(self, word: str, source: When, target: When, top: int | None = 10) -> pd.DataFrame:
        """What the word of period `source` was called in period `target`."""
        return self.ask(counterpart.counterpart, word, source, target, top)

    def similarity(self, word: str, other: str) -> pd.DataFrame:
        """How alike two words are in each period.

        Examples:
            >>> list(study.similarity("war", "peace"))
            ['period', 'start', 'similarity', 'rank']
        """
        return self.ask(similarity.similarity, word, other)

    def tiss(self, word: str, weight: str | None = None) -> nx.Graph:
        """The word's TISS graph. Each period has its `era`, a number shared by a run of alike periods."""
        from driftgraph.questions.graphs.networks import tiss

        return self.ask(tiss, word, weight)

    def neighborhood(self, word: str, period: When) -> nx.Graph:
        """The word and its 20 nearest neighbors in one period, each with the number of its community as `cluster`.

        Examples:
            >>> len(study.neighborhood("war", 1950))
            21
        """
        from driftgraph.questions.graphs.networks import neighborhood

        return self.ask(neighborhood, word, period)

    def vectors(self, period: When, aligned: bool = True) -> KeyedVectors:
        """One period's unit vectors, rotated onto the last period's unless `aligned` is false. Needs gensim.

        Examples:
            >>> study.vectors(1950)["war"].shape
            (100,)
        """
        return self.ask(vectors.keyed_vectors, period, aligned)

    def figure(
        self,
        name: str,
        word: str | None = None,
        other: str | None = None,
        period: When | None = None,
        weight: str | None = None,
        **choices: Words | None,
    ) -> Chart:
        """A figure that shows in Jupyter and has `save`. docs/service.md lists them and their `choices`.

        Examples:
            >>> study.figure("trajectory", "uniform").save("uniform.pdf")
        """
        from driftgraph.present.figures.catalog import chart

        return self.ask(chart, name, word=word, other=other, period=period, weight=weight, **choices)

    def report(self, out: PathLike, words: Words | None = None, top: int | None = 10) -> None:
        """Write one self-contained HTML file, with the stories of `words` or of the `top` most changed.

        Examples:
            >>> study.report("report.html", words=["uniform"])
        """
        from driftgraph.present.report import report

        def write(file: Path) -> None:
            file.write_text(self.ask(report, word_list(words) or None, row_limit(top)), encoding="utf-8")

        write_file(Path(out), (".html", ".htm"), write)

    def export(self, out: PathLike, kind: str = "csv", words: Words | None = None) -> list[Path]:
        """Write csv, parquet, xlsx, graphml, gexf, vectors or semeval into the folder `out`, or an .xlsx file.

        Examples:
            >>> [file.name for file in study.export("results", "xlsx", ["uniform"])]
            ['changes.xlsx']
        """
        from driftgraph.present.export import export

        return self.ask(export, Path(out), kind, word_list(words))

    def cypher(
        self, query: str, parameters: Mapping[str, object] | None = None, max_rows: int = 100_000, seconds: float = 60
    ) -> pd.DataFrame:
        """Run a read-only query, or a shipped one by name, with `$study` bound.

        `attrs["more"]` says whether rows past `max_rows` were cut.

        Examples:
            >>> query = "MATCH (w:Word {study: $study, text: $word}) RETURN w.core AS core"
            >>> study.cypher(query, {"word": "war"})
               core
            0  True
        """
        from driftgraph.questions.study.cypher import cypher

        return self.ask(cypher, query, parameters, max_rows, seconds)

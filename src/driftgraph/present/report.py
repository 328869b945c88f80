"""One self-contained HTML file: the findings, the evidence, and the methods."""

from contextlib import suppress
from importlib.metadata import version
from importlib.resources import files

from jinja2 import Environment

from driftgraph.columns import records
from driftgraph.errors import LackingError, TooLittleDataError
from driftgraph.present import phrases
from driftgraph.present.figures.catalog import chart
from driftgraph.present.figures.chart import Chart
from driftgraph.present.methods import methods
from driftgraph.present.sense_phrases import sense_sentence
from driftgraph.results.changes import changes
from driftgraph.results.info import info
from driftgraph.results.word import story
from driftgraph.storage.snapshot import Snapshot


def _charts(snapshot: Snapshot, names: tuple[str, ...], word: str | None = None) -> list[Chart]:
    """Those that the study has the data for."""
    charts = []
    for name in names:
        with suppress(TooLittleDataError, LackingError):
            charts.append(chart(snapshot, name, word=word))
    return charts


def report(snapshot: Snapshot, words: list[str] | None, top: int) -> str:
    def told(word: str) -> dict[str, object]:
        return {**story(snapshot, word), "charts": _charts(snapshot, ("trajectory", "tiss", "senses"), word)}

    ranked, here = changes(snapshot, None if words else max(top, 20), words=words), files(__package__)
    shown = list(map(snapshot.text, words)) if words else ranked["word"][:top]
    page = Environment(autoescape=True, trim_blocks=True).from_string(
        (here / "report.html").read_text(encoding="utf-8")
    )
    return page.render(
        style=(here / "page.css").read_text(encoding="utf-8"),
        info=info(snapshot),
        findings=phrases.findings(snapshot),
        ranked=records(ranked),
        charts=_charts(snapshot, ("decay", "word-fits")),
        stories=map(told, shown),
        methods=methods(snapshot, version("driftgraph")),
        phrases=phrases,
        sense_sentence=sense_sentence,
    )

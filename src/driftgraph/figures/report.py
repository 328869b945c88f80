"""One self-contained HTML file: the findings, the evidence, and the methods."""

from contextlib import suppress
from importlib.metadata import version
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from jinja2 import Environment

from driftgraph.errors import StudyError, TooLittleDataError
from driftgraph.figures.chart import Chart
from driftgraph.study import phrases

if TYPE_CHECKING:
    from driftgraph.study.api import Study


def _charts(study: "Study", names: tuple[str, ...], word: str | None = None) -> list[Chart]:
    """Those that the study has the data for."""
    charts = []
    for name in names:
        with suppress(TooLittleDataError, StudyError):
            charts.append(study.figure(name, word))
    return charts


def report(study: "Study", words: list[str] | None, top: int) -> str:
    def told(word: str) -> dict[str, Any]:
        return study.word(word) | {"charts": _charts(study, ("trajectory", "tiss", "senses"), word)}

    ranked, here = study.changes(None if words else max(top, 20), words=words), files(__package__)
    shown = list(map(study.snapshot.text, words)) if words else ranked["word"][:top]
    page = Environment(autoescape=True, trim_blocks=True).from_string(
        (here / "report.html").read_text(encoding="utf-8")
    )
    return page.render(
        style=(here / "page.css").read_text(encoding="utf-8"),
        info=study.info(),
        findings=phrases.findings(study),
        ranked=ranked.astype(object).where(ranked.notna(), None).to_dict("records"),
        charts=_charts(study, ("decay", "word-fits")),
        stories=map(told, shown),
        methods=phrases.methods(study, version("driftgraph")),
        phrases=phrases,
    )

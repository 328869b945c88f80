"""One self-contained HTML file: the findings, the evidence, and the methods."""

from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from jinja2 import Environment

from driftgraph.columns import records
from driftgraph.errors import LackingError, TooLittleDataError
from driftgraph.present import phrases
from driftgraph.present.figures.catalog import chart
from driftgraph.present.figures.chart import Chart
from driftgraph.present.group_phrases import uses_of
from driftgraph.present.methods import methods
from driftgraph.present.sense_phrases import sense_sentence
from driftgraph.questions.change.changes import changes
from driftgraph.questions.change.course import is_stored
from driftgraph.questions.change.word import story
from driftgraph.questions.groups import differences, gap
from driftgraph.questions.study.info import info
from driftgraph.storage.comparisons import Summary
from driftgraph.storage.privacy import without_examples
from driftgraph.storage.snapshot import Snapshot

_RANKED = 20


def _charts(snapshot: Snapshot, names: tuple[str, ...], **choices: object) -> list[Chart]:
    """Those that the study has the data for."""
    charts = []
    for name in names:
        with suppress(TooLittleDataError, LackingError):
            charts.append(chart(snapshot, name, **choices))
    return charts


def _comparison(snapshot: Snapshot, summary: Summary, words: list[str] | None) -> dict[str, object]:
    contrast = summary.contrast
    asked: dict[str, Any] = asdict(contrast)
    return {
        "contrast": contrast,
        "sentences": [gap.gap_sentence(contrast, summary.gaps), *summary.notes],
        "ranked": records(differences.groups(snapshot, **asked, words=words, top=None if words else _RANKED)),
        "charts": _charts(snapshot, ("gap",), **asked) if len(snapshot.periods) > 1 else [],
    }


def report(snapshot: Snapshot, words: list[str] | None, top: int) -> str:
    def told(word: str) -> dict[str, object]:
        names = ("trajectory", "tiss", "senses") if is_stored(snapshot, word) else ("trajectory", "frequency")
        return {**story(snapshot, word), "charts": _charts(snapshot, names, word=word)}

    over_time, here = len(snapshot.periods) > 1, files(__package__)
    ranked = records(changes(snapshot, None if words else max(top, _RANKED), words=words)) if over_time else []
    shown = list(dict.fromkeys(words)) if words and over_time else [row["word"] for row in ranked[:top]]
    page = Environment(autoescape=True, trim_blocks=True).from_string(
        (here / "report.html").read_text(encoding="utf-8")
    )
    return page.render(
        style=(here / "page.css").read_text(encoding="utf-8"),
        info=info(snapshot),
        warnings=map(without_examples, snapshot.manifest.outline.warnings),
        findings=phrases.findings(snapshot) if over_time else [],
        ranked=ranked,
        has_kinds=any(row["kind"] for row in ranked),
        comparisons=[_comparison(snapshot, each, words) for each in differences.stored(snapshot)],
        uses_of=uses_of,
        charts=_charts(snapshot, ("decay", "word-fits")),
        stories=map(told, shown),
        methods=methods(snapshot, version("driftgraph")),
        phrases=phrases,
        sense_sentence=sense_sentence,
    )

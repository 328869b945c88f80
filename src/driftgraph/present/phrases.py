"""Results in plain sentences, the same at the terminal, in the explorer and in the report."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from driftgraph.columns import sentences_of
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.dates import year_name
from driftgraph.results import summary
from driftgraph.results.changes import Change
from driftgraph.results.turnover import turnover
from driftgraph.storage.snapshot import Snapshot

_HEADINGS = {
    **{name: name for name in ("score", "verdict", "kind", "degree", "shape", "q")},
    **{"from": "changed_at", "uses": "count"},
}


def year_text(start: Any) -> str:
    if pd.isna(start):
        return ""
    year, month = divmod(round(start * 12), 12)
    return year_name(year) if start % 1 == 0 else f"{year}-{month + 1:02d}"


def interval(earliest: Any, latest: Any) -> str:
    return "" if pd.isna(earliest) or earliest == latest else f"{year_text(earliest)} to {year_text(latest)}"


def q_text(q: Any) -> str:
    """Below this, a q-value would only show how the null's tail was extrapolated."""
    return "" if pd.isna(q) else "<0.001" if q < 0.001 else f"{q:.3f}"


def verdict_sentence(told: Mapping[str, Any]) -> str:
    word, verdict = f"“{told['word']}”", told["verdict"]
    if verdict is None:
        return f"{word} has no verdict: the study is not analyzed, or has the word in one period only."
    when, span = year_text(told["changed_at"]), interval(told["earliest"], told["latest"])
    if verdict == "uncorrected":
        return f"{word} is least like itself across {when}, by {told['score']:.2f}. Without texts, that may be noise."
    figures = "" if told["score"] is None else f" Score {told['score']:.1f}, q {q_text(told['q'])}."
    timing = {"abrupt": f"abruptly, from {when}", "gradual": f"gradually, around {when}"}.get(
        told["shape"], f"from {when}"
    )
    timing += f" (could be {span})" if span else ""
    return {
        "changed": f"{word} changed {timing}: clearly more than words of its frequency drift.",
        "drifting": f"{word} is drifting: its contexts shift {timing}, but not clearly more than is usual.",
        "stable": f"{word} is stable: there is enough text to show a sizeable change, and there is none.",
        "too-little-data": f"There is too little data to tell whether {word} changed.",
    }[verdict] + figures


def glossary(corrected: bool) -> dict[str, str]:
    """What each column of the ranking means, under the heading that it is shown with."""
    about = sentences_of(Change)
    if not corrected:
        return {
            "score": "How unlike itself the word is across its break. Noise alone makes it high for rare words.",
            "from": about["changed_at"],
        }
    shown = {heading: about[name] for heading, name in _HEADINGS.items() if name in about}
    return shown | {"trajectory": "Each period's place between the old use (low) and the new (high)."}


def findings(snapshot: Snapshot) -> list[str]:
    """What the study found as a whole."""
    verdicts = summary.stored(snapshot, "verdicts")
    if not snapshot.is_corrected:
        return ["Words are ranked by their raw TISS links, which also rank rare words high when nothing has changed."]
    changed, drifting, stable, unknown = (
        verdicts.get(v, 0) for v in ("changed", "drifting", "stable", "too-little-data")
    )
    sentences = [
        f"{'No word' if not changed else '1 word' if changed == 1 else f'{changed:,} words'} clearly changed. "
        f"Drifting: {drifting:,}. Stable: {stable:,}. Too little data to tell: {unknown:,}."
    ]
    for kind, words in turnover(snapshot, 8).groupby("kind")["word"]:
        sentences.append(f"{str(kind).capitalize()} words: {', '.join(words)}.")
    try:
        real = summary.stored(snapshot, "decay")["corrected"]
    except TooLittleDataError as error:
        return [*sentences, str(error)]
    return [
        *sentences,
        f"Corrected self-similarity moves {real['slope']:+.2%} a period; "
        f"on shuffled dates, {real['control']['slope']:+.2%}.",
    ]

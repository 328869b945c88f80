"""Results in plain sentences, the same at the terminal, in the explorer and in the report."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from driftgraph.analytics.change.categories import LOOKALIKES
from driftgraph.analytics.change.estimation.constants import LEAST_USES
from driftgraph.columns import sentences_of
from driftgraph.errors import TooLittleDataError
from driftgraph.ingest.dates import month_name
from driftgraph.questions.change.changes import Change, changes
from driftgraph.questions.change.turnover import turnover
from driftgraph.questions.graphs.decay import decay
from driftgraph.questions.study import summary
from driftgraph.storage.snapshot import Snapshot

_HEADINGS = {
    **{name: name for name in ("score", "verdict", "kind", "degree", "shape", "q")},
    **{"from": "changed_at", "uses": "count"},
}
_AS_WHAT = {
    "phrase": "part of a phrase",
    "name": "a name",
    "formula": "part of a formula",
    "misreading": "a misreading",
}
_LISTED_LOOKALIKES = 4


def year_text(start: Any) -> str:
    return "" if pd.isna(start) else month_name(round(start * 12), whole_years=start % 1 == 0)


def interval(earliest: Any, latest: Any) -> str:
    return "" if pd.isna(earliest) or earliest == latest else f"{year_text(earliest)} to {year_text(latest)}"


def q_text(q: Any) -> str:
    """Below this, a q-value would only show how the null's tail was extrapolated."""
    return "" if pd.isna(q) else "<0.001" if q < 0.001 else f"{q:.3f}"


def since(told: Mapping[Any, Any]) -> str:
    """When a change began. The break of an episode may be its end."""
    onset = told.get("onset") if told.get("shape") == "episode" else None
    return year_text(onset) or year_text(told["changed_at"]) or year_text(told.get("moved_at"))


def into_what(told: Mapping[Any, Any]) -> str:
    """A word's old and new use in a few words, as in "thin, melt → drug, addiction", or else why it has its kind."""
    old, new, because = ("" if pd.isna(told.get(name)) else told[name] for name in ("old_use", "new_use", "because"))
    return f"{old or '…'} → {new or '…'}" if old or new else because


def _timing(told: Mapping[str, Any]) -> str:
    onset, until, shape = year_text(told.get("onset")), year_text(told.get("until")), told["shape"]
    if shape == "episode":
        return f"for a while, from {onset} to {until}" if until not in ("", onset) else f"for a while, in {since(told)}"
    if shape == "gradual" and onset and until:
        return f"gradually, from {onset} to {until}"
    when = onset or since(told)
    span = interval(*(told[name] for name in (("onset_low", "onset_high") if onset else ("earliest", "latest"))))
    timing = {"abrupt": f"abruptly, from {when}", "gradual": f"gradually, around {when}"}.get(shape, f"from {when}")
    return timing + (f" (could be {span})" if span else "")


def _too_little(word: str, told: Mapping[str, Any], unit: str | None) -> str:
    if told["changed_at"] is None or told.get("units_before") is None:
        return f"There is too little data to tell whether {word} changed."
    differs, uses = f"{word} differs {_timing(told)}, but", min(told["count_before"], told["count_after"])
    if uses < LEAST_USES:
        return f"{differs} that rests on only {uses} use{'s' * (uses != 1)}."
    units = f"{told['units_before']:,} and {told['units_after']:,} units of evidence" + (f" ({unit})" if unit else "")
    return f"{differs} that rests on {units}: too few to tell a change from a difference between them."


def _arrival(told: Mapping[Any, Any]) -> tuple[str, str]:
    """When a word came into use, and when it went out of use, if that is why there is too little to compare."""
    has_two_sides = (
        not pd.isna(told.get("count_before")) and min(told["count_before"], told["count_after"]) >= LEAST_USES
    )
    if told["verdict"] != "too-little-data" or has_two_sides:
        return "", ""
    return year_text(told.get("new_since")), year_text(told.get("last_used"))


def verdict_text(told: Mapping[Any, Any]) -> str:
    """The verdict in a table."""
    came, went = _arrival(told)
    return f"new in {came}" if came else f"gone after {went}" if went else told["verdict"]


def kind_sentence(told: Mapping[str, Any]) -> str:
    """Empty for a word without a kind."""
    if not told.get("kind"):
        return ""
    uses = f" In short: {into_what(told)}." if told["old_use"] or told["new_use"] else ""
    looked = f" {told['second_look']} had a second look at it." if told.get("second_look") else ""
    return f"Kind: {told['kind']} ({told['because']}).{uses}{looked}"


def verdict_sentence(told: Mapping[str, Any]) -> str:
    word, verdict = f"“{told['word']}”", told["verdict"]
    if verdict is None:
        return f"{word} has no verdict: the study is not analyzed, or has the word in one period only."
    if verdict == "uncorrected":
        when = year_text(told["changed_at"])
        return f"{word} is least like itself across {when}, by {told['score']:.2f}. Without texts, that may be noise."
    figures = "" if told["score"] is None else f" Score {told['score']:z.1f}"
    figures += f", q {q_text(told['q'])}." if figures and told["q"] is not None else "." * bool(figures)
    came, went = _arrival(told)
    if came:
        return f"{word} is practically new: it comes into use in {came}, so it has no older meaning to compare."
    if went:
        return f"{word} practically goes out of use after {went}, so it has no later meaning to compare."
    if told.get("kind") in LOOKALIKES and since(told):
        moved = f"{word} {'seems to have moved' if verdict == 'too-little-data' else 'moved'} {_timing(told)}"
        rest = " Otherwise it is stable." * (verdict == "stable")
        return f"{moved}, but as {_AS_WHAT[told['kind']]}: that is no change of meaning.{rest}{figures}"
    if verdict == "stable":
        return f"{word} is stable: there is enough text to show a sizeable change, and there is none.{figures}"
    if verdict == "too-little-data":
        return _too_little(word, told, told.get("unit")) + figures
    if verdict == "changed":
        return f"{word} changed {_timing(told)}: it is clearly used for something else.{figures}"
    doubt = "its sense seems the same" if told.get("kind") == "topic" else "not clearly more than is usual"
    return f"{word} is drifting: its contexts shift {_timing(told)}, but {doubt}.{figures}"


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


def _lookalikes(snapshot: Snapshot) -> list[str]:
    if not snapshot.manifest.has_kinds:
        return []
    found = {kind: changes(snapshot, _LISTED_LOOKALIKES, kind=kind)["word"] for kind in LOOKALIKES}
    listed = [f"{kind} ({', '.join(words)})" for kind, words in found.items() if len(words)]
    return [f"Set aside, and listed by `changes --kind`: {'; '.join(listed)}."] if listed else []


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
    sentences += _lookalikes(snapshot)
    moved, names = turnover(snapshot, None), snapshot.words["text"][snapshot.words["likely_name"]]
    for kind, words in moved[~moved["word"].isin(names)].groupby("kind")["word"]:
        sentences.append(f"{str(kind).capitalize()} words: {', '.join(words[:8])}.")
    try:
        real = decay(snapshot, "corrected")
    except TooLittleDataError as error:
        return [*sentences, str(error)]
    control = f"; on shuffled dates, {real['control']['slope']:+.2%}" if real["control"] else ""
    return [*sentences, f"Corrected self-similarity moves {real['slope']:+.2%} a {real['unit']}{control}."]

"""Differences between groups in plain sentences."""

from collections.abc import Mapping
from typing import Any

from driftgraph.present.phrases import q_text

_VERDICTS = {
    "changed": "{groups} clearly use {word} in different senses.",
    "drifting": "{groups} use {word} in different contexts.",
    "stable": "{groups} use {word} alike: there is enough text to show a sizeable difference, and there is none.",
    "too-little-data": "There is too little data to tell whether {groups} use {word} differently.",
}


def uses_of(row: Mapping[str, Any]) -> str:
    """Each group's use in a few words, or else why the difference has its kind."""
    if row["use"] or row["other_use"]:
        return f"{row['use'] or '…'} | {row['other_use'] or '…'}"
    return row["because"] or ""


def difference_sentence(row: Mapping[str, Any]) -> str:
    verdict = _VERDICTS[row["verdict"]].format(groups=f"{row['group']} and {row['other']}", word=f"“{row['word']}”")
    kind = f" Kind: {row['kind']} ({row['because']})." if row["kind"] else ""
    figures = "" if row["q"] is None else f" Score {row['score']:z.1f}, q {q_text(row['q'])}."
    return verdict + figures + kind

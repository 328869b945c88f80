"""The condition of the texts, and what was done about lookalikes, in plain sentences."""

from collections.abc import Mapping, Sequence
from typing import Any

from driftgraph.questions.study.correction_table import Correction

_POOR_SCANNING = 0.03  # clean text has up to 2% by chance


def corrections_sentence(corrections: Sequence[Correction]) -> str:
    """Empty if there are none."""
    kinds = [f"“{each['text']}” as {each['correction']}" for each in corrections if each["correction"] != "excluded"]
    excluded = [f"“{each['text']}”" for each in corrections if each["correction"] == "excluded"]
    said = [f"The researcher classed {', '.join(kinds)}."] if kinds else []
    return " ".join(said + ([f"The researcher excluded the uses in {', '.join(excluded)}."] if excluded else []))


def condition_lines(info: Mapping[str, Any]) -> list[str]:
    poor = [f"{row['period']} ({row['garbled']:.0%})" for row in info["scanning"] if row["garbled"] >= _POOR_SCANNING]
    lines = [f"Words that are broken or stand amid garbled text, set aside: {', '.join(poor)}."] if poor else []
    if info["scanning"] and not poor:
        lines.append("No period has much garbled text.")
    if info["formulae"]:
        lines.append("The commonest formulae, set aside:")
    for formula in info["formulae"]:
        span = formula["first"] if formula["first"] == formula["last"] else f"{formula['first']} to {formula['last']}"
        lines.append(f"  “{formula['example']}”: about {formula['uses']:,} times, {span}")
    return [*lines, *filter(None, [corrections_sentence(info["corrections"])])]


def kinds_methods(corrections: Sequence[Correction]) -> str:
    """For the methods paragraph."""
    return (
        "Uses as a name, in a formula or in garbled text were set aside, and those in a set phrase were weighted down. "
        "A word's score combines how surely its remaining contexts moved with how little its old and new contexts "
        "have in common, against the ordinary drift of the corpus. Each word that moved was classed automatically as "
        "a change of sense or topic, or as a phrase, name, formula or misreading, and only a change of sense can be "
        f"called changed. {corrections_sentence(corrections)}"
    ).strip()

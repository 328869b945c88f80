"""Senses in plain sentences."""

from collections.abc import Mapping, Sequence
from typing import Any

from driftgraph.storage.second_look import summary_of
from driftgraph.storage.snapshot import Snapshot

_POOR_RECALL = 0.5


def senses_sentence(senses: Sequence[Mapping[str, Any]]) -> str:
    """About the senses of one word and one kind."""
    first = senses[0]
    word, count = f"“{first['word']}”", "one sense" if len(senses) == 1 else f"{len(senses)} senses"
    helped = f" with {first['encoder']}" if first["encoder"] else ""
    if first["kind"] == "induced":
        aside = f" Set aside as names, formulae or misreadings: {first['set_aside'] or 0:,} of its uses."
        source = f"its contexts and {first['encoder']}" if first["encoder"] else "its contexts"
        return f"{word} has {count}, as far as {source} show." + (aside if first["set_aside"] else "")
    labels = sum(sense["labels"] for sense in senses)
    checked = f" Of those, {first['accuracy']:.0%} are got right when left out." if len(senses) > 1 else ""
    return f"{word} has {count}, tagged from {labels:,} labels{helped}.{checked}"


def sense_sentence(sense: Mapping[str, Any]) -> str:
    parts = [f"{sense['name']}."]
    life = [f"{event} {sense[end]}." for end, event in (("born", "Born in"), ("died", "Gone by")) if sense[end]]
    parts += life or ([f"Its share {sense['trend']}."] if sense["trend"] else [])
    if sense["recall"] is not None:
        parts.append(f"Recall: {sense['recall']:.0%} of its {sense['labels']:,} labels.")
        parts += ["Its shares allow for that, but many of its uses are missed: label more."] * (
            sense["recall"] < _POOR_RECALL
        )
    return " ".join(parts + [f"Typically near: {sense['context']}."] * bool(sense["context"]))


def second_look_methods(snapshot: Snapshot) -> list[str]:
    if not (look := summary_of(snapshot)):
        return []
    return [
        f"The contextual encoder {look.model} then read {look.uses:,} uses of {look.words:,} words, without "
        "lookalikes. The mean cosine distance of earlier and later uses (Giulianelli et al. 2020), and its excess over "
        "that within each side as compared with words drawn at random, reordered those words' scores and refined their "
        "kinds, verdicts, degrees and senses. It changed no q-value."
    ]

"""Senses in plain sentences."""

from collections.abc import Mapping, Sequence
from typing import Any


def senses_sentence(senses: Sequence[Mapping[str, Any]]) -> str:
    """About the senses of one word and one kind."""
    word, count = f"“{senses[0]['word']}”", "one sense" if len(senses) == 1 else f"{len(senses)} senses"
    if senses[0]["kind"] == "induced":
        return f"{word} has {count}, as far as its contexts show."
    labels = sum(sense["labels"] for sense in senses)
    checked = f" Of those, {senses[0]['accuracy']:.0%} are got right when left out." if len(senses) > 1 else ""
    return f"{word} has {count}, tagged from {labels:,} labels.{checked}"


def sense_sentence(sense: Mapping[str, Any]) -> str:
    life = "".join(f" {event} {sense[end]}." for end, event in (("born", "Born in"), ("died", "Gone by")) if sense[end])
    return f"{sense['name']}.{life}" + (f" Typically near: {sense['context']}." if sense["context"] else "")

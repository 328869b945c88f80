"""The condition of a study's texts: the quality of the scanning, and the formulae."""

from typing import Annotated

from typing_extensions import TypedDict

from driftgraph.columns import About
from driftgraph.jsontext import load_json
from driftgraph.storage.snapshot import Snapshot


class PeriodCondition(TypedDict):
    period: Annotated[str, About("The period.")]
    garbled: Annotated[float, About("The share of its words that are broken or stand amid garbled text.")]
    formulaic: Annotated[float, About("The share that stand in headings, labels and other formulae.")]


class Formula(TypedDict):
    example: Annotated[str, About("A few words of it.")]
    uses: Annotated[int, About("About how often it occurs.")]
    first: Annotated[str, About("The first period in which it was met.")]
    last: Annotated[str, About("The last.")]


def scanning(snapshot: Snapshot) -> list[PeriodCondition]:
    """Empty for a study without kinds of change."""
    if not snapshot.manifest.has_kinds:
        return []
    stored = load_json(snapshot.stage("meaning") / "condition.json")
    rows = zip(snapshot.period_names, stored["garbled"], stored["formulaic"], strict=True)
    return [{"period": name, "garbled": garbled, "formulaic": formulaic} for name, garbled, formulaic in rows]


def formulae(snapshot: Snapshot) -> list[Formula]:
    """The commonest first."""
    if not snapshot.manifest.has_kinds:
        return []
    names = snapshot.period_names
    return [
        {"example": each["example"], "uses": each["uses"], "first": names[each["first"]], "last": names[each["last"]]}
        for each in load_json(snapshot.stage("meaning") / "condition.json")["formulae"]
    ]

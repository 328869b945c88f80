"""Comparisons of groups at a terminal."""

import pandas as pd

from driftgraph.cli.views.counts import numbers, spans
from driftgraph.cli.views.general import say, sentences, table
from driftgraph.columns import records
from driftgraph.present.group_phrases import difference_sentence, uses_of
from driftgraph.present.phrases import q_text
from driftgraph.questions.groups.gap import Gap


def groups(found: pd.DataFrame) -> None:
    if found.empty:
        say("No word fits.")
        return
    several = found["group"].nunique() > 1
    first, other = ("group", "the rest") if several else found.loc[0, ["group", "other"]]
    columns = {"word": found["word"] + found["likely_name"].map({True: "*", False: ""})}
    columns |= {"group": found["group"]} if several else {}
    columns |= {"score": numbers(found["score"], "z.1f"), "q": list(map(q_text, found["q"]))}
    columns |= {"verdict": found["verdict"], "kind": found["kind"]}
    columns["uses"] = [f"{row['count']:,} | {row['other_count']:,}" for row in records(found)]
    table(columns | {f"{first} | {other}, or why": list(map(uses_of, records(found)))})
    if not (found["q"] <= 0.05).any():
        say("None of these differs beyond chance.")
    names = " * likely a proper name." * bool(found["likely_name"].any())
    say(
        f"changed: used in different senses. drifting: in different contexts.{names} `gap --word` has sentences.", "dim"
    )


def gap(found: Gap) -> None:
    if found["difference"]:
        say(difference_sentence(found["difference"]), "bold")
    say(found["summary"] + "\n", "bold")
    points = pd.DataFrame(found["periods"])
    table({"period": points["period"], "gap": numbers(points["gap"], ".3f"), "95% interval": spans(points, ".3f")})
    if found["slope"] is not None:
        say(f"\nGrowth a year: {found['slope']:+.5f} ({found['slope_low']:+.5f} to {found['slope_high']:+.5f})")
    for group, typical in (found["drivers"] or {}).items():
        near = ", ".join(driver["word"] for driver in typical)
        say(f"\n{group}" + (f", more often near: {near}" if near else ""), "bold")
        sentences((found["examples"] or {})[group])
    say("\n" + " ".join(found["notes"]), "dim")

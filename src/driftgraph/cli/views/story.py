"""One word's story at a terminal."""

from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from driftgraph.cli.views.general import say, sentences, table
from driftgraph.cli.views.senses import senses
from driftgraph.present.phrases import kind_sentence, verdict_sentence, year_text

_WIDTH = 21


def _track(trajectory: list[dict[str, Any]]) -> list[str]:
    """Each period's position, with its 95% interval, as a line of characters."""
    known = [point for point in trajectory if point["position"] is not None]
    low = min((point["position"] - 2 * point["error"] for point in known), default=0)
    high = max((point["position"] + 2 * point["error"] for point in known), default=1)
    tracks = []
    for point in trajectory:
        cells = ["·"] * _WIDTH
        if point["position"] is not None:
            first, middle, last = (
                round((point["position"] + k * point["error"] - low) / (high - low) * (_WIDTH - 1)) for k in (-2, 0, 2)
            )
            cells[first : last + 1] = "─" * (last + 1 - first)
            cells[middle] = "●"
        tracks.append("".join(cells))
    return tracks


def story(told: Mapping[str, Any]) -> None:
    for note in told["notes"]:
        say(note, "dim")
    say(verdict_sentence(told), "bold")
    say(f"{kind_sentence(told)}\n".lstrip())
    neighbors = {each["period"]: ", ".join(entry["word"] for entry in each["words"][:5]) for each in told["neighbors"]}
    rows = [
        {
            "period": point["period"],
            "uses": f"{point['count']:,}",
            "per million": f"{point['per_million']:,.0f}",
            "old use ... new use": track,
        }
        | ({"nearest neighbors": neighbors.get(point["period"])} if neighbors else {})
        for point, track in zip(told["trajectory"], _track(told["trajectory"]), strict=True)
    ]
    table(rows or [{"period": period, "nearest neighbors": words} for period, words in neighbors.items()])
    say()
    if told["min_link"] is not None:
        between = f"between {told['weakest_from']} and {told['weakest_to']}"
        say(f"Weakest link: {told['min_link']:.2f} ({told['weight']}), {between}")
    if len(told["eras"]) > 1:
        say("Eras: " + " | ".join(era[0] if len(era) == 1 else f"{era[0]} to {era[-1]}" for era in told["eras"]))
    for change in ("gained", "lost"):
        if told[change]:
            say(f"Neighbors {change}: {', '.join(told[change])}")
    for side, title in (("before", "Before"), ("after", "From")) if told["drivers"] else ():
        near = ", ".join(driver["word"] for driver in told["drivers"][side])
        say(f"\n{title} {year_text(told['split_date'])}" + (f", more often near: {near}" if near else ""), "bold")
        sentences(told["examples"][side])
    if told["first_use"]:
        say("\nEarliest sure use", "bold")
        sentences([told["first_use"]])
    for _, described in groupby(told["senses"], itemgetter("kind")):
        senses(list(described))

"""One word's story at a terminal."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from driftgraph.cli.views import say, sentences, table
from driftgraph.study.phrases import verdict_sentence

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


def sense_shares(rows: Any) -> None:
    for kind, shares in pd.DataFrame(rows).groupby("kind"):
        cells = shares.assign(cell=[f"{r.share:.0%} ({r.low:.0%}-{r.high:.0%})" for r in shares.itertuples()])
        wide = cells.pivot(index="period", columns="sense", values="cell").loc[shares["period"].unique()]
        say(f"\nShares of the {kind} senses, with 95% intervals", "bold")
        table(wide.reset_index())


def story(told: Mapping[str, Any]) -> None:
    say(verdict_sentence(told) + "\n", "bold")
    neighbors = {each["period"]: ", ".join(entry["word"] for entry in each["words"][:5]) for each in told["neighbors"]}
    rows = [
        {
            "period": point["period"],
            "uses": f"{point['count']:,}",
            "per million": f"{point['per_million']:,.0f}",
            "old use ... new use": track,
            "nearest neighbors": neighbors.get(point["period"]),
        }
        for point, track in zip(told["trajectory"], _track(told["trajectory"]), strict=True)
    ]
    table(rows or [{"period": period, "nearest neighbors": words} for period, words in neighbors.items()])
    say()
    if told["min_link"] is not None:
        say(
            f"Weakest link: {told['min_link']:.2f} ({told['weight']}), between {told['weakest_from']} and {told['weakest_to']}"
        )
    if len(told["eras"]) > 1:
        say("Eras: " + " | ".join(era[0] if len(era) == 1 else f"{era[0]} to {era[-1]}" for era in told["eras"]))
    for change in ("gained", "lost"):
        if told[change]:
            say(f"Neighbors {change}: {', '.join(told[change])}")
    for side, title in (("before", "Before"), ("after", "From")) if told["drivers"] else ():
        near = ", ".join(driver["word"] for driver in told["drivers"][side])
        say(f"\n{title} {told['split']}" + (f", more often near: {near}" if near else ""), "bold")
        sentences(told["examples"][side])
    if told["senses"]:
        sense_shares(told["senses"])

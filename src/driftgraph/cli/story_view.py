"""One word's story at a terminal."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import pandas as pd

from driftgraph.cli.views import say, sentences, table
from driftgraph.present.phrases import sense_sentence, senses_sentence, verdict_sentence

if TYPE_CHECKING:
    from driftgraph.build.experiments import Evaluation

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


def senses(described: Sequence[Mapping[str, Any]]) -> None:
    """The senses of one word and one kind."""
    say(f"\n{senses_sentence(described)}", "bold")
    cells = {
        sense["name"]: {s["period"]: f"{s['share']:.0%} ({s['low']:.0%}-{s['high']:.0%})" for s in sense["shares"]}
        for sense in described
    }
    if len(described) > 1:
        table(pd.DataFrame(cells).rename_axis("period").reset_index(allow_duplicates=True))
    for sense in described:
        say(f"\n{sense_sentence(sense)}", "cyan")
        sentences(sense["examples"])


def evaluation(found: "Evaluation") -> None:
    for scenario, rows in found.results.groupby("scenario", sort=False):
        say(f"\n{scenario}: accuracy in percent, with 95% intervals", "bold")
        averages = {
            name: [
                f"{row[name]:.1f} ({row[f'{name}_low']:.0f}-{row[f'{name}_high']:.0f})" for _, row in rows.iterrows()
            ]
            for name in ("micro", "macro")
        }
        table(rows.assign(**averages)[["features", "micro", "macro", "data", "category"]])
    say("S, T: labelled source (contemporary) and target (historical) uses. s, t: their plain text.", "dim")
    say("\nShare of each word's most frequent sense in percent, and senses a word", "bold")
    table(found.statistics)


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
        between = f"between {told['weakest_from']} and {told['weakest_to']}"
        say(f"Weakest link: {told['min_link']:.2f} ({told['weight']}), {between}")
    if len(told["eras"]) > 1:
        say("Eras: " + " | ".join(era[0] if len(era) == 1 else f"{era[0]} to {era[-1]}" for era in told["eras"]))
    for change in ("gained", "lost"):
        if told[change]:
            say(f"Neighbors {change}: {', '.join(told[change])}")
    for side, title in (("before", "Before"), ("after", "From")) if told["drivers"] else ():
        near = ", ".join(driver["word"] for driver in told["drivers"][side])
        say(f"\n{title} {told['split']}" + (f", more often near: {near}" if near else ""), "bold")
        sentences(told["examples"][side])
    for _, described in groupby(told["senses"], itemgetter("kind")):
        senses(list(described))

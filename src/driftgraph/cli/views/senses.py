"""Senses at a terminal."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from driftgraph.api import Study
from driftgraph.cli.views.general import say, sentences, table
from driftgraph.present.sense_phrases import sense_sentence, senses_sentence

if TYPE_CHECKING:
    from driftgraph.pipeline.commands.experiments import Evaluation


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


def of_shares(study: Study, shares: pd.DataFrame) -> None:
    for word, kind in shares[["word", "kind"]].drop_duplicates().itertuples(index=False):
        senses([sense for sense in study.senses.describe(word, 2) if sense["kind"] == kind])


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

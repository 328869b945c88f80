"""The ranking, and the headline of a run, at a terminal."""

import shlex
from collections.abc import Mapping
from typing import Any

import pandas as pd

from driftgraph.api import Study
from driftgraph.cli.views.general import say, size_line, table, warn
from driftgraph.present.phrases import findings, interval, into_what, q_text, since, verdict_text


def _extent(row: Mapping[Any, Any]) -> dict[str, object]:
    span = interval(row["earliest"], row["latest"])
    return {"interval": span, "before": row["count_before"], "after": row["count_after"]}


def _meaning(row: Mapping[Any, Any]) -> dict[str, object]:
    return {"kind": row["kind"], "old use → new use, or why": into_what(row)}


def changes(found: pd.DataFrame) -> None:
    has_kinds = found["kind"].notna().any()
    rows = [
        {
            "word": row["word"] + "*" * row["likely_name"] + "†" * pd.notna(row["second_look"]),
            "score": ""
            if pd.isna(row["score"])
            else f"{row['score']:z.{2 if row['verdict'] == 'uncorrected' else 1}f}",
            "q": q_text(row["q"]),
            "verdict": verdict_text(row),
            "from": since(row),
            "shape": row["shape"],
        }
        | (_meaning(row) if has_kinds else _extent(row))
        for row in found.to_dict("records")
    ]
    table(rows)
    names = " * likely a proper name." if found["likely_name"].any() else ""
    names += "".join(f" † had a second look by {model}." for model in found["second_look"].dropna().unique())
    legend = f"from: the first date after the change.{'' if has_kinds else ' before, after: uses.'}{names}"
    say(legend if rows else "No word fits.", "dim")


def headline(study: Study, ranked: pd.DataFrame) -> None:
    found, path = study.info(), shlex.quote(str(study.folder.path))
    say(size_line(found), "bold")
    warn(found["warnings"])
    say()
    changes(ranked)
    say()
    for sentence in study.ask(findings):
        say(sentence)
    say(f"\nNext: driftgraph word {path} {shlex.quote(ranked['word'][0])}   or   driftgraph serve {path}", "bold")

"""The ranking, and the headline of a run, at a terminal."""

import shlex

import pandas as pd

from driftgraph.api import Study
from driftgraph.cli.views import say, size_line, table, warn
from driftgraph.present.phrases import findings, interval, q_text, year_text


def changes(found: pd.DataFrame) -> None:
    rows = [
        {
            "word": row["word"] + ("*" if row["likely_name"] else ""),
            "score": "" if pd.isna(row["score"]) else f"{row['score']:.{2 if row['verdict'] == 'uncorrected' else 1}f}",
            "q": q_text(row["q"]),
            "verdict": row["verdict"],
            "from": year_text(row["changed_at"]),
            "interval": interval(row["earliest"], row["latest"]),
            "shape": row["shape"],
            "before": row["count_before"],
            "after": row["count_after"],
        }
        for row in found.to_dict("records")
    ]
    table(rows)
    names = " * likely a proper name." if found["likely_name"].any() else ""
    say(f"from: the first period after the change. before, after: uses.{names}" if rows else "No word fits.", "dim")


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

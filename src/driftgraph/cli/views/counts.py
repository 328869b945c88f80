"""Concordances, collocates, frequencies and axes at a terminal."""

import shutil

import numpy as np
import pandas as pd
from rich.cells import cell_len, set_cell_size

from driftgraph.cli.views.general import say, sentences, table
from driftgraph.columns import records
from driftgraph.present.phrases import interval, q_text, year_text

_VALUES_SHOWN = 8


def _part_names(found: pd.DataFrame) -> pd.Series:
    return (found["group"].fillna("") + " " + found["period"].fillna("")).str.strip().replace("", "all texts")


def spans(found: pd.DataFrame, form: str, low: str = "low", high: str = "high") -> list[str]:
    pairs = zip(found[low], found[high], strict=True)
    return ["" if pd.isna(first) else f"{first:{form}} to {last:{form}}" for first, last in pairs]


def numbers(values: pd.Series, form: str) -> list[str]:
    return ["" if pd.isna(value) else f"{value:{form}}" for value in values]


def fields(found: pd.DataFrame) -> None:
    for field, own in found.groupby("field", sort=False):
        shown = [f"{row['value'][:40]} ({row['documents']:,})" for row in records(own[:_VALUES_SHOWN])]
        say(f"{field}: {own['values'].iloc[0]:,} values", "bold")
        say("  " + ", ".join(shown) + (", ..." if len(own) > _VALUES_SHOWN else ""))
    say("In brackets: texts." if len(found) else "The texts have no fields.", "dim")


def lines(found: pd.DataFrame, sort: str) -> None:
    """Whole sentences or, if they are sorted by one side, key words in context, one under the other."""
    if found.empty or sort not in ("left", "right"):
        return sentences(records(found))
    dates, targets = (max(map(cell_len, found[name])) for name in ("date", "target"))
    reach = max((shutil.get_terminal_size((120, 0)).columns - dates - targets - 6) // 2, 10)
    lines = [
        f"{row['date']:{dates}}  {set_cell_size(row['left'].rstrip()[::-1], reach)[::-1]} "
        f"[{row['target']}]{set_cell_size(row['right'], reach).rstrip()}"
        for row in records(found)
    ]
    return say("\n".join(lines))


def _collocate_table(own: pd.DataFrame) -> None:
    columns = {"word": own["word"].array, "count": numbers(own["count"], ","), "texts": numbers(own["documents"], ",")}
    table(columns | {"logDice": numbers(own["log_dice"], ".2f"), "G²": numbers(own["log_likelihood"], ",.1f")})


def _side_by_side(own: pd.DataFrame, queries: list[str]) -> None:
    halves = []
    for query, other in zip(queries, queries[::-1], strict=True):
        rows = own[own["query"] == query]
        half = {f"near {query}": rows["word"].array, "count": numbers(rows["count"], ",")}
        half |= {"logDice": numbers(rows["log_dice"], ".1f"), f"with {other}": numbers(rows["other_log_dice"], ".1f")}
        halves.append(pd.DataFrame(half, dtype=object))
    table(pd.concat(halves, axis=1))


def collocates(found: pd.DataFrame) -> None:
    parts, queries = found.groupby(_part_names(found), sort=False), found["query"].unique().tolist()
    for name, own in parts:
        uses = own.drop_duplicates("query")[["query_frequency", "query"]].itertuples(index=False)
        say(f"{name}: " + ", ".join(f"{count:,} uses of {query}" for count, query in uses), "bold")
        if len(queries) == 2:
            _side_by_side(own, queries)
        elif len(parts) == 1:
            _collocate_table(own)
        else:
            say("  " + ", ".join(f"{row['word']} {row['log_dice']:.1f} ({row['count']:,})" for row in records(own)))
    if found.empty:
        say("No word stands near it often enough. Try --by all, or a lower --min-count.")
    elif len(queries) == 1 and len(parts) > 1:
        say("After each word: its logDice and count. --shifts lists those gained and lost.", "dim")


def collocate_shifts(found: pd.DataFrame) -> None:
    if found.empty:
        return say("No collocate was clearly gained or lost.")
    say(f"Before: {found['before'].iloc[0]}. After: {found['after'].iloc[0]}.", "bold")
    columns = {"": found["shift"] + found["sure"].map({True: "", False: "?"}), "word": found["word"]}
    for side in ("before", "after"):
        columns |= {
            side: numbers(found[f"count_{side}"], ","),
            f"logDice {side}": numbers(found[f"log_dice_{side}"], ".1f"),
        }
    table(columns | {"G²": numbers(found["log_likelihood"], ",.0f")})
    return None if found["sure"].all() else say("? One side has too few uses for that to be sure.", "dim")


def frequency(found: pd.DataFrame) -> None:
    for query, own in found.groupby("query", sort=False):
        say(f"{query}: {own['count'].sum():,} uses", "bold")
        columns = {"": _part_names(own).array, "count": numbers(own["count"], ",")}
        table(columns | {"per million": numbers(own["per_million"], ",.1f"), "95% interval": spans(own, ",.1f")})


def trends(found: pd.DataFrame) -> None:
    if found.empty:
        return say("No word fits.")
    found = found.iloc[np.argsort(pd.factorize(found["kind"])[0], kind="stable")]
    growth = np.expm1(found[["slope", "low", "high"]].clip(upper=20))
    columns = {"word": found["word"].array, "trend": found["kind"].array, "a year": numbers(growth["slope"], "+.1%")}
    columns |= {"95% interval": spans(growth, "+.1%"), "q": list(map(q_text, found["q"]))}
    peaks = [f"{row['peak']}: {row['peak_ratio']:,.0f} times as often" if row["peak"] else "" for row in records(found)]
    table(columns | {"uses": numbers(found["count"], ",")} | ({"burst": peaks} if any(peaks) else {}))
    if (found["kind"] == "unclear").all():
        say("None of these surely rises, falls or bursts.")
    return None


def keywords(found: pd.DataFrame) -> None:
    times = np.exp2(found[["log_ratio", "low", "high"]].clip(upper=20))
    columns = {"word": found["word"], "times as often": numbers(times["log_ratio"], ",.1f")}
    columns |= {"95% interval": spans(times, ",.1f"), "q": list(map(q_text, found["q"]))}
    table(columns | {"uses": numbers(found["count"], ","), "elsewhere": numbers(found["other_count"], ",")})
    if not (found["q"] <= 0.05).any():
        say("None of these is surely more typical of these texts than of the others.")


def axis(found: pd.DataFrame) -> None:
    columns = {"": _part_names(found), "uses": numbers(found["count"], ","), "value": numbers(found["value"], "+.2f")}
    columns |= {"95% interval": spans(found, "+.2f"), "shuffled": spans(found, "+.2f", "control_low", "control_high")}
    table(columns | {"all words": numbers(found["baseline"], "+.2f")})
    say("Higher is nearer to --toward. 0 is the average word, and 1 a standard deviation among words.", "dim")


def robustness(found: pd.DataFrame) -> None:
    rows = [
        {
            "word": row["word"],
            "verdict": row["verdict"],
            "held": f"{row['held']} of {row['of']}",
            "kind": row["kind"],
            "same kind": f"{row['same_kind']} of {row['of']}",
            "ranks": "" if row["best_rank"] is None else f"{row['best_rank']} to {row['worst_rank']}",
            "dated": interval(row["earliest"], row["latest"]) or year_text(row["earliest"]),
        }
        for row in records(found)
    ]
    table(rows)

"""Results laid out for a person at a terminal. Corpus text is never read as markup."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from driftgraph.present.condition import condition_lines
from driftgraph.progress import printable

_MOST_RULED_ROWS = 300
_FLAT = 0.001


def _console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    return console


def say(text: str = "", style: str = "") -> None:
    console = _console()
    console.print(printable(text), style=style, soft_wrap=not console.is_terminal)


def _cell(value: Any) -> str:
    if not isinstance(value, list | dict) and pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
    return printable(str(value))


def table(rows: Any, if_empty: str = "") -> None:
    frame = pd.DataFrame(rows)
    if if_empty and frame.empty:
        say(if_empty)
        return
    cells = [list(map(_cell, row)) for row in frame.itertuples(index=False, name=None)]
    if len(cells) > _MOST_RULED_ROWS:  # rich would take seconds
        print(pd.DataFrame(cells, columns=frame.columns).to_string(index=False))
        return
    ruled = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, name in enumerate(frame.columns):
        numeric = all(row[at][:1] in "<+-0123456789" for row in cells)
        ruled.add_column(Text(printable(str(name))), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        ruled.add_row(*map(Text, row))
    _console().print(ruled)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}", "yellow")


def _periods(periods: Iterable[Mapping[str, Any]]) -> None:
    table([{"period": p["name"], "documents": f"{p['documents']:,}", "tokens": f"{p['tokens']:,}"} for p in periods])


def size_line(found: Mapping[str, Any]) -> str:
    texts = (
        f"{found['documents']:,} documents, {found['tokens']:,} tokens" if found["corrected"] else "imported vectors"
    )
    words = f"{found['words']:,} words ({found['core_words']:,} in every period)"
    return f"{found['study']}: {texts}, {len(found['periods'])} period{'s' * (len(found['periods']) > 1)}, {words}"


def info(found: Mapping[str, Any]) -> None:
    say(size_line(found), "bold")
    is_dated = len(found["periods"]) > 1
    say(
        f"Graph: {found['database']}."
        + ("" if found["analyzed"] or not is_dated else " Not analyzed yet: run `driftgraph analyze`.")
    )
    if not is_dated:
        say("With one period there is no change to analyze. Compare groups with `driftgraph groups` or `keywords`.")
    if found["corrected"]:
        unit = found["unit"] or "chosen for each comparison"
        say(f"Unit of evidence: {unit}. Fields: {', '.join(found['fields']) or 'none'}.")
    for line in found["understood"]:
        say(line)
    say(f"{found['period_reason']}\n" if found["period_reason"] else "")
    _periods(found["periods"])
    for line in condition_lines(found):
        say(line)
    if found["last_change"]:
        say(f"The last change, which `undo` takes back: {found['last_change']}.")
    warn(found["warnings"])


def preview(found: Mapping[str, Any]) -> None:
    for line in found["understood"]:
        say(f"Understood: {line}")
    if "documents" in found:
        say(f"Metadata: {', '.join(found['fields']) or 'none'}")
        span = f"from {found['first_date']} to {found['last_date']}"
        say(f"{found['documents']:,} texts {span}, {found['tokens']:,} tokens" + " so far" * (not found["is_complete"]))
        say(found["period_reason"] or "")
    if found["periods"]:
        _periods(found["periods"])
    for sample in found["samples"]:
        say(f"\n{sample['source']} ({sample['date']})", "bold")
        say(" ".join(sample["tokens"]))
    warn(found["warnings"])


def turnover(found: pd.DataFrame) -> None:
    table(found.rename(columns={"period": "since"}), if_empty="No word is new or has vanished.")


def sentences(rows: Iterable[Mapping[Any, Any]]) -> None:
    console, any_shown = _console(), False
    for row in rows:
        left, target, right, source = (printable(row[part]) for part in ("left", "target", "right", "citation"))
        marked = (target, "bold underline") if console.is_terminal else f"[{target}]"
        line = Text.assemble((row["date"] + "  ", "cyan"), left, marked, right, (f"  ({source})", "dim"))
        console.print(
            Padding.indent(line, 2) if console.is_terminal else Text("  ") + line, soft_wrap=not console.is_terminal
        )
        any_shown = True
    if not any_shown:
        say("  No sentence fits.")


def weak_links(found: pd.DataFrame, weight: str) -> None:
    table(found.drop(columns="ratio_low") if weight == "raw" else found)
    if weight == "raw":
        say("Raw weights also rank rare words high when nothing has changed. `changes` corrects for that.", "dim")
    else:
        say("Ranked by ratio_low, the ratio's lower bound. from, to: the periods of the weakest link.", "dim")


def _fit(fit: Mapping[str, Any], controlled: bool) -> str:
    if abs(fit["slope"]) < _FLAT:  # the fit and the signs of so small a slope mean nothing
        return f"{fit['slope']:+.3%} a {fit['unit']}, which is flat"
    r2 = f", adjusted R² {fit['adj_r2']:.1%}" if controlled and fit["adj_r2"] is not None else ""
    return f"{fit['slope']:+.3%} a {fit['unit']}{r2}; {fit['negative_share']:.0%} of {fit['words']:,} words slope down"


def decay(found: Mapping[str, Any]) -> None:
    curve, control = pd.DataFrame(found["curve"]), found["control"]
    if control:
        curve["shuffled dates"] = [point["similarity"] for point in control["curve"]]
    named = curve.rename(columns={"apart": f"apart ({found['unit']})"})
    table(curve.drop(columns="apart") if found["unit"] == "period" else named)
    say(f"\nReal dates, {found['weight']} weights: {_fit(found, bool(control))}.", "bold")
    if control:
        say(f"Shuffled dates: {_fit(control, True)}.")
    else:
        warn(["Raw weights decay even on shuffled dates, so this is no evidence of change. Build with --control."])


def dynamics(found: Mapping[str, Any]) -> None:
    def row(name: str, fit: Mapping[str, Any]) -> dict[str, Any]:
        r2 = {"adjusted R²": f"{fit['adj_r2']:.1%}", "centered": f"{fit['centered_adj_r2']:.1%}"}
        return {"dates": name, **r2, "prediction error": fit["error"], "error of no change": fit["baseline_error"]}

    control = found["control"]
    say(f"VAR model with n = {found['neighbors']} and p = {found['order']}, over {found['words']:,} core words", "bold")
    table([row("real", found), *([row("shuffled", control)] if control else [])])
    say("\nStrongest negative coefficients", "bold")
    table(found["negative"] if control else found["negative"].drop(columns="q"))
    if control:
        say(f"Against the control, {found['significant']:,} coefficients of either sign have q <= 0.05.")
    else:
        warn(["Shuffled dates give as high an R² and as small p-values. For evidence, build with --control."])


def forecast(found: Mapping[str, Any]) -> None:
    if "word" in found:
        say(
            f"Next period's neighbors of {found['word']}, by {found['method']}: {', '.join(found['neighbors'])}\n",
            "bold",
        )
    say("Share of each word's true ten nearest neighbors that were foreseen")
    table([*found["scores"], {"period": "mean", **found["mean"]}])
    say("A gain over no-change alone shows only that averaging removes noise. Compare with smoothing.", "dim")

"""The arguments that commands share, and the three output formats."""

from collections.abc import Callable
from functools import reduce, wraps
from typing import TYPE_CHECKING, Any

import click

from driftgraph.declare import Setting, declared

if TYPE_CHECKING:
    from driftgraph.api import Study

Decorator = Callable[[Any], Any]
_WORDS = "FILE|A,B"


def stacked(*decorators: Decorator) -> Decorator:
    return lambda function: reduce(lambda inner, decorate: decorate(inner), reversed(decorators), function)


def _option(setting: Setting) -> Decorator:
    """None stands for an option that was not given, which is not the same as its default: see --add."""
    if setting.form == "flag":
        both = f"{setting.option}/--no-{setting.option.removeprefix('--')}"
        return click.option(both, setting.name, default=None, help=setting.help)
    is_chosen = setting.choices and setting.form == "text"
    bare: dict[str, Any] = {"is_flag": False, "flag_value": setting.bare} if setting.bare else {}
    return click.option(
        setting.option,
        setting.name,
        type=click.Choice(setting.choices) if is_chosen else int if setting.limits else str,
        multiple=setting.form == "repeated",
        metavar=setting.metavar,
        callback=(lambda _, __, given: word_list(given)) if setting.metavar == _WORDS else None,
        help=setting.help + ("" if setting.default in (None, ()) else f" [default: {setting.default}]"),
        **bare,
    )


def options_for(*groups: type) -> Decorator:
    """An option for each setting of these groups."""
    return stacked(*map(_option, declared(*groups)))


def example(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  driftgraph {line}" for line in lines)


def _open(context: click.Context, _: click.Parameter, path: str) -> "Study":
    from driftgraph.api import Study

    return context.with_resource(Study(path))


study_argument = click.argument("study", callback=_open)
format_option = click.option(
    "--format", "style", type=click.Choice(["table", "json", "csv"]), default="table", help="How to print the result."
)
weight_option = click.option(
    "--weight",
    type=click.Choice(["corrected", "raw"]),
    help="Which TISS weight. [default: corrected, raw with --paper]",
)
words_option = click.option("--words", metavar=_WORDS, help="Only these words: a file with one a line, or a list.")


def top_option(function: Callable[..., None]) -> Callable[..., None]:
    """Add --top and --all, which reach the command as `top`: None for all."""

    @click.option("--top", type=click.IntRange(1, 1 << 31), metavar="N", help="How many rows. [default: 20]")
    @click.option("--all", "everything", is_flag=True, help="Every row.")
    @wraps(function)
    def command(top: int | None, everything: bool, **others: Any) -> None:
        function(top=None if everything else top or (None if others.get("words") else 20), **others)

    return command


def word_list(given: str | None) -> list[str] | None:
    from pathlib import Path

    if given is None:
        return None
    if len(given) < 250 and (
        Path(given).is_file() or "/" in given or given.endswith((".txt", ".csv", ".tsv", ".xlsx"))
    ):
        from driftgraph.ingest.lists import read_list

        return read_list(given)
    return [word.strip() for word in given.split(",") if word.strip()]


def emit(style: str, result: Any, show: Callable[[], None], rows: Any = None) -> None:
    """Print `result` as JSON, `rows` (by default `result`) as CSV, or call `show` for a reader."""
    if style == "json":
        from driftgraph.jsontext import to_json

        click.echo(to_json(result, indent=True).encode())
    elif style == "csv":
        import pandas as pd

        from driftgraph.storage.tables import csv_text

        click.echo(csv_text(pd.DataFrame(result if rows is None else rows)).encode(), nl=False)
    else:
        show()

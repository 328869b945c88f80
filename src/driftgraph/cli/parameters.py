"""The arguments and options that commands share."""

import re
from collections.abc import Callable
from functools import reduce, wraps
from pathlib import Path
from typing import Any, TypeAlias

import click
from click import option

import driftgraph
from driftgraph.declare import Setting, declared

Study: TypeAlias = "driftgraph.Study"  # the package loads it on first use
Decorator = Callable[[Any], Any]
_WORDS = "FILE|A,B"
_LISTED = re.compile(r'\s*"([^",]*,[^"]*)"\s*(?=,|$)|([^,]+)')


def stacked(*decorators: Decorator) -> Decorator:
    return lambda function: reduce(lambda inner, decorate: decorate(inner), reversed(decorators), function)


def _is_file_name(given: str) -> bool:
    """A slash alone makes none, since 9/11 is a query."""
    if len(given.encode(errors="replace")) >= 250:
        return False
    is_in_folder = "/" in given and Path(given).parent.is_dir()
    return Path(given).is_file() or is_in_folder or given.endswith((".txt", ".csv", ".tsv", ".xlsx"))


def _word_list(_: click.Context, __: click.Parameter, given: str | None) -> list[str] | None:
    """A query with a comma goes in double quotes, as in CSV. Other quotes are the query's own."""
    if given is None:
        return None
    if _is_file_name(given):
        from driftgraph.ingest.lists import read_list

        return read_list(given, comment="# ")  # without the space it is a hashtag
    return [word for quoted, plain in _LISTED.findall(given) if (word := (quoted or plain).strip())]


def list_option(name: str, about: str, required: bool = False) -> Decorator:
    return option(name, metavar=_WORDS, callback=_word_list, required=required, help=about)


def _option(setting: Setting) -> Decorator:
    """None stands for an option that was not given, which is not the same as its default: see --add."""
    if setting.form == "flag":
        both = f"{setting.option}/--no-{setting.option.removeprefix('--')}"
        return option(both, setting.name, default=None, help=setting.help)
    is_chosen = setting.choices and setting.form == "text"
    bare: dict[str, Any] = {"is_flag": False, "flag_value": setting.bare} if setting.bare else {}
    return option(
        setting.option,
        setting.name,
        type=click.Choice(setting.choices) if is_chosen else int if setting.limits else str,
        multiple=setting.form == "repeated",
        metavar=setting.metavar,
        callback=_word_list if setting.metavar == _WORDS else None,
        help=setting.help + ("" if setting.default in (None, ()) else f" [default: {setting.default}]"),
        **bare,
    )


def options_for(*groups: type) -> Decorator:
    """An option for each setting of these groups."""
    return stacked(*map(_option, declared(*groups)))


study_argument = click.argument(
    "study", callback=lambda context, _, path: context.with_resource(driftgraph.Study(path))
)
format_option = option(
    "--format", "style", type=click.Choice(["table", "json", "csv"]), default="table", help="How to print the result."
)
output_options = stacked(
    format_option,
    option("--out", type=click.Path(dir_okay=False), help="Write the table to a .csv, .xlsx or .parquet file instead."),
)
weight_option = option(
    "--weight",
    type=click.Choice(["corrected", "raw"]),
    help="Which TISS weight. [default: corrected, raw with --paper]",
)
words_option = list_option("--words", "Only these words: a file with one a line, or a list.")
ranking_filters = stacked(
    option("--names/--no-names", default=True, help="Keep or leave out likely proper names."),
    option("--kind", metavar="KIND", help="Only sense, topic, phrase, name, formula or misreading."),
    option("--verdict", metavar="VERDICT", help="Only changed, drifting, stable or too-little-data."),
)
where_option = option(
    "--where", multiple=True, metavar="FIELD=VALUE", help="Only these texts. Repeat it for other values or fields."
)
period_option = option("--period", help="Only this period, by name or year.")


def by_option(default: str | None, shown: str) -> Callable[[Any], Any]:
    about = f"period, year, month, all, a field, or a time and a field, as in period,party. [default: {shown}]"
    return option("--by", default=default, metavar="PARTS", help=about)


def top_option(function: Callable[..., None]) -> Callable[..., None]:
    """Add --top and --all, which reach the command as `top`: None for all."""

    @option("--top", type=click.IntRange(1, 1 << 31), metavar="N", help="How many rows. [default: 20]")
    @option("--all", "everything", is_flag=True, help="Every row.")
    @wraps(function)
    def command(top: int | None, everything: bool, **others: Any) -> None:
        function(top=None if everything else top or (None if others.get("words") else 20), **others)

    return command

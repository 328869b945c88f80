"""The commands about queries and frequencies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from driftgraph.cli.common import (
    emit,
    example,
    format_option,
    study_argument,
    top_option,
    word_list,
    words_option,
)
from driftgraph.progress import printable

if TYPE_CHECKING:
    import pandas as pd

    from driftgraph.api import Study

option = click.option
where_option = option(
    "--where", multiple=True, metavar="FIELD=VALUE", help="Only these texts. Repeat it for other values or fields."
)
period_option = option("--period", help="Only this period, by name or year.")


def by_option(default: str | None, shown: str) -> Callable[[Any], Any]:
    about = f"period, year, month, all, a field, or a time and a field, as in period,party. [default: {shown}]"
    return option("--by", default=default, metavar="PARTS", help=about)


@dataclass(frozen=True)
class Output:
    style: str
    file: str | None


def output_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add --format and --out, which reach the command as `output`."""

    @format_option
    @option("--out", type=click.Path(dir_okay=False), help="Write the table to a .csv, .xlsx or .parquet file instead.")
    @wraps(function)
    def command(style: str, out: str | None, **others: Any) -> None:
        function(output=Output(style, out), **others)

    return command


def answer(output: Output, table: "pd.DataFrame", view: Callable[[Any], Callable[["pd.DataFrame"], None]]) -> None:
    """Print or write a table, and print its notes. `view` picks its layout from the views, which are slow to load."""

    def show() -> None:
        from driftgraph.cli import question_views

        view(question_views)(table)

    if output.file:
        from driftgraph.present.tables import save_table

        save_table(table, Path(output.file))
        click.echo(f"{output.file}: {len(table):,} rows")
    else:
        emit(output.style, table, show)
    for note in table.attrs.get("notes", ()):
        click.secho(printable(note), dim=True, err=output.style != "table")


@click.command(epilog=example("fields my-study"))
@study_argument
@output_options
def fields(study: "Study", output: Output) -> None:
    """List the texts' fields and their values."""
    answer(output, study.fields(), lambda views: views.fields)


@click.command(epilog=example("matches my-study 'immigr*'"))
@study_argument
@click.argument("query")
@where_option
@top_option
@output_options
def matches(study: "Study", query: str, output: Output, **options: Any) -> None:
    """List the words and phrases that a query matches.

    A QUERY is a word, a phrase ('human rights'), a pattern ('disarm*'), or several of those ('poverty|hunger').
    """
    answer(output, study.matches(query, **options), lambda views: views.table)


@click.command(
    epilog=example(
        "concordance my-study climate --period 1950 --near trust",
        "concordance my-study 'human rights' --sample 100 --seed 1 --sort left",
    )
)
@study_argument
@click.argument("query")
@period_option
@option("--near", metavar="QUERY", help="Only sentences that also hold this.")
@option("--sense", help="Only this sense, by name or number.")
@where_option
@option("--sort", type=click.Choice(["date", "left", "right", "random"]), default="date", show_default=True)
@option("--sample", type=click.IntRange(1, 1 << 31), metavar="N", help="Draw so many at random, in place of --top.")
@option("--seed", type=click.IntRange(0), default=0, show_default=True, help="The same seed draws the same sample.")
@top_option
@output_options
def concordance(study: "Study", query: str, output: Output, **options: Any) -> None:
    """Show dated sentences with a word, phrase or pattern."""
    aligned = options["sort"] in ("left", "right")
    answer(output, study.concordance(query, **options), lambda views: views.aligned if aligned else views.quoted)


@click.command(
    epilog=example(
        "collocates my-study 'human rights' --window 3 --side left",
        "collocates my-study freedom liberty --by all",
        "collocates my-study security --shifts",
    )
)
@study_argument
@click.argument("query")
@click.argument("other", required=False)
@by_option(None, "period")
@option("--window", type=int, default=5, show_default=True, help="Words on each side, within the sentence.")
@option("--side", type=click.Choice(["both", "left", "right"]), default="both", show_default=True)
@option("--min-count", type=click.IntRange(1), help="Leave out rarer pairs. [default: 3]")
@option("--sort", type=click.Choice(["log_dice", "log_likelihood", "count"]), help="[default: log_dice]")
@option("--shifts", is_flag=True, help="List the collocates that were gained and lost.")
@option("--split", metavar="PERIOD", help="With --shifts: the first of the later periods. [default: the middle one]")
@period_option
@where_option
@top_option
@output_options
def collocates(study: "Study", query: str, shifts: bool, split: str | None, output: Output, **options: Any) -> None:
    """List the words that stand near a query, or near two."""
    of_lists = {name: options.pop(name) for name in ("other", "by", "min_count", "sort", "period")}
    of_lists = {name: value for name, value in of_lists.items() if value is not None}
    if not shifts and split is None:
        answer(output, study.collocates(query, **of_lists, **options), lambda views: views.collocates)
    elif of_lists:
        raise click.UsageError("--shifts takes one query, and no --by, --min-count, --sort or --period.")
    else:
        answer(output, study.collocate_shifts(query, split, **options), lambda views: views.collocate_shifts)


@click.command(epilog=example("frequency my-study poverty 'human rights' --by period"))
@study_argument
@click.argument("queries", nargs=-1, required=True)
@by_option("year", "year")
@where_option
@output_options
def frequency(study: "Study", queries: tuple[str, ...], output: Output, **options: Any) -> None:
    """Count queries year by year, or in any other parts."""
    answer(output, study.frequency(queries, **options), lambda views: views.frequency)


@click.command(epilog=example("trends my-study --kind rising", "trends my-study --words 'poverty,human rights'"))
@study_argument
@option("--kind", type=click.Choice(["rising", "falling", "burst", "unclear"]), help="Only this kind.")
@words_option
@where_option
@top_option
@output_options
def trends(study: "Study", words: str | None, output: Output, **options: Any) -> None:
    """List the words that rise, fall or burst in frequency."""
    answer(output, study.trends(words=word_list(words), **options), lambda views: views.trends)


@click.command(epilog=example("keywords my-study period 1950", "keywords my-study party Democratic Republican"))
@study_argument
@click.argument("field")
@click.argument("value")
@click.argument("other", required=False)
@words_option
@where_option
@top_option
@output_options
def keywords(study: "Study", field: str, value: str, words: str | None, output: Output, **options: Any) -> None:
    """List the words typical of a period or a group.

    The texts whose FIELD (or `period`) has VALUE are set against those with OTHER, or against the rest.
    """
    answer(output, study.keywords(field, value, words=word_list(words), **options), lambda views: views.keywords)


@click.command(epilog=example("axis my-study security --toward army,defense --away pension,health"))
@study_argument
@click.argument("query")
@option("--toward", required=True, metavar="FILE|A,B", help="The words at the high end.")
@option("--away", metavar="FILE|A,B", help="The words at the low end. Without them, nearness is measured.")
@by_option("period", "period")
@period_option
@where_option
@output_options
def axis(study: "Study", query: str, toward: str, away: str | None, output: Output, **options: Any) -> None:
    """Place a query between two lists of words."""
    answer(output, study.axis(query, word_list(toward) or [], word_list(away), **options), lambda views: views.axis)


COMMANDS = (concordance, matches, collocates, frequency, trends, keywords, axis, fields)

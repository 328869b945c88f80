"""The commands about queries and frequencies."""

from typing import Any

import click
from click import option

from driftgraph.cli import views
from driftgraph.cli.output import emit, example
from driftgraph.cli.parameters import (
    Study,
    by_option,
    list_option,
    output_options,
    period_option,
    study_argument,
    top_option,
    where_option,
    words_option,
)


@click.command(epilog=example("fields my-study"))
@study_argument
@output_options
def fields(study: Study, style: str, out: str | None) -> None:
    """List the texts' fields and their values."""
    emit(style, study.fields(), lambda table: views.counts.fields(table), out=out)


@click.command(epilog=example("matches my-study 'immigr*'"))
@study_argument
@click.argument("query")
@where_option
@top_option
@output_options
def matches(study: Study, query: str, style: str, out: str | None, **options: Any) -> None:
    """List the words and phrases that a query matches.

    A QUERY is a word, any text ('human rights', '9/11'), a pattern ('disarm*'), or several of those
    ('poverty|hunger'). Put -- before one that starts with a hyphen.
    """
    emit(style, study.matches(query, **options), lambda table: views.general.table(table), out=out)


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
def concordance(study: Study, query: str, style: str, out: str | None, **options: Any) -> None:
    """Show dated sentences with a word, phrase or pattern."""
    emit(style, study.concordance(query, **options), lambda table: views.counts.lines(table, options["sort"]), out=out)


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
def collocates(
    study: Study, query: str, shifts: bool, split: str | None, style: str, out: str | None, **options: Any
) -> None:
    """List the words that stand near a query, or near two."""
    of_lists = {name: options.pop(name) for name in ("other", "by", "min_count", "sort", "period")}
    of_lists = {name: value for name, value in of_lists.items() if value is not None}
    if not shifts and split is None:
        table = study.collocates(query, **of_lists, **options)
        emit(style, table, lambda _: views.counts.collocates(table), out=out)
    elif of_lists:
        raise click.UsageError("--shifts takes one query, and no --by, --min-count, --sort or --period.")
    else:
        table = study.collocate_shifts(query, split, **options)
        emit(style, table, lambda _: views.counts.collocate_shifts(table), out=out)


@click.command(epilog=example("frequency my-study poverty 'human rights' --by period"))
@study_argument
@click.argument("queries", nargs=-1, required=True)
@by_option("year", "year")
@where_option
@output_options
def frequency(study: Study, queries: tuple[str, ...], style: str, out: str | None, **options: Any) -> None:
    """Count queries year by year, or in any other parts."""
    emit(style, study.frequency(queries, **options), lambda table: views.counts.frequency(table), out=out)


@click.command(epilog=example("trends my-study --kind rising", "trends my-study --words 'poverty,human rights'"))
@study_argument
@option("--kind", type=click.Choice(["rising", "falling", "burst", "unclear"]), help="Only this kind.")
@words_option
@where_option
@top_option
@output_options
def trends(study: Study, style: str, out: str | None, **options: Any) -> None:
    """List the words that rise, fall or burst in frequency."""
    emit(style, study.trends(**options), lambda table: views.counts.trends(table), out=out)


@click.command(epilog=example("keywords my-study period 1950", "keywords my-study party Democratic Republican"))
@study_argument
@click.argument("field")
@click.argument("value")
@click.argument("other", required=False)
@words_option
@where_option
@top_option
@output_options
def keywords(study: Study, field: str, value: str, style: str, out: str | None, **options: Any) -> None:
    """List the words typical of a period or a group.

    The texts whose FIELD (or `period`) has VALUE are set against those with OTHER, or against the rest.
    """
    emit(style, study.keywords(field, value, **options), lambda table: views.counts.keywords(table), out=out)


@click.command(epilog=example("axis my-study security --toward army,defense --away pension,health"))
@study_argument
@click.argument("query")
@list_option("--toward", "The words at the high end.", required=True)
@list_option("--away", "The words at the low end. Without them, nearness is measured.")
@by_option("period", "period")
@period_option
@where_option
@output_options
def axis(study: Study, query: str, style: str, out: str | None, **options: Any) -> None:
    """Place a query between two lists of words."""
    emit(style, study.axis(query, **options), lambda table: views.counts.axis(table), out=out)

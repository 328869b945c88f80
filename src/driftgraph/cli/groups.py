"""The commands that compare groups of texts."""

from typing import Any

import click
from click import option

from driftgraph.cli import views
from driftgraph.cli.output import emit, example
from driftgraph.cli.parameters import (
    Study,
    format_option,
    output_options,
    ranking_filters,
    stacked,
    study_argument,
    top_option,
    where_option,
    words_option,
)

_contrast = stacked(
    study_argument,
    click.argument("field"),
    click.argument("first", required=False),
    click.argument("second", required=False),
    option("--within", multiple=True, metavar="FIELD", help="Also compare only like with like in this field."),
    where_option,
)


@click.command(epilog=example("groups my-study party Democratic Republican", "groups my-study genre --within author"))
@_contrast
@words_option
@ranking_filters
@top_option
@output_options
def groups(study: Study, style: str, out: str | None, **options: Any) -> None:
    """Rank the words that groups of texts use differently.

    The texts whose FIELD is FIRST are set against those with SECOND, or against the rest. With neither, each of the
    eight largest groups is set against the rest. Texts are compared within periods.
    """
    emit(style, study.groups(**options), lambda table: views.groups.groups(table), out=out)


@click.command(
    epilog=example(
        "gap my-study party Democratic Republican", "gap my-study party Democratic Republican --word freedom"
    )
)
@_contrast
@option("--word", metavar="QUERY", help="Follow this, with sentences. [default: the groups' common vocabulary]")
@option("--examples", type=click.IntRange(0, 50), default=3, help="Sentences from each group. [default: 3]")
@format_option
def gap(study: Study, style: str, **options: Any) -> None:
    """Show how far apart two groups are in each period."""
    found = study.gap(**options)
    emit(style, found, lambda _: views.groups.gap(found), found["periods"])

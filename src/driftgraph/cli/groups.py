"""The commands that compare groups of texts."""

from typing import TYPE_CHECKING, Any

import click

from driftgraph.cli.common import (
    emit,
    example,
    format_option,
    stacked,
    study_argument,
    top_option,
    word_list,
    words_option,
)
from driftgraph.cli.questions import Output, answer, output_options, where_option

if TYPE_CHECKING:
    from driftgraph.api import Study

option = click.option
_contrast = stacked(
    study_argument,
    click.argument("field"),
    click.argument("first", required=False),
    click.argument("second", required=False),
    option("--within", multiple=True, metavar="FIELD", help="Also compare only like with like in this field."),
    where_option,
)
ranking_filters = stacked(
    option("--names/--no-names", default=True, help="Keep or leave out likely proper names."),
    option("--kind", metavar="KIND", help="Only sense, topic, phrase, name, formula or misreading."),
    option("--verdict", metavar="VERDICT", help="Only changed, drifting, stable or too-little-data."),
)


@click.command(epilog=example("groups my-study party Democratic Republican", "groups my-study genre --within author"))
@_contrast
@words_option
@ranking_filters
@top_option
@output_options
def groups(study: "Study", words: str | None, output: Output, **options: Any) -> None:
    """Rank the words that groups of texts use differently.

    The texts whose FIELD is FIRST are set against those with SECOND, or against the rest. With neither, each of the
    eight largest groups is set against the rest. Texts are compared within periods.
    """
    from driftgraph.cli import group_views

    answer(output, study.groups(words=word_list(words), **options), lambda _: group_views.groups)


@click.command(
    epilog=example(
        "gap my-study party Democratic Republican", "gap my-study party Democratic Republican --word freedom"
    )
)
@_contrast
@option("--word", metavar="QUERY", help="Follow this, with sentences. [default: the groups' common vocabulary]")
@option("--examples", type=click.IntRange(0, 50), default=3, help="Sentences from each group. [default: 3]")
@format_option
def gap(study: "Study", style: str, **options: Any) -> None:
    """Show how far apart two groups are in each period."""
    from driftgraph.cli import group_views

    found = study.gap(**options)
    emit(style, found, lambda: group_views.gap(found), found["periods"])


COMMANDS = (groups, gap)

"""The commands by which a user corrects a study."""

import click

from driftgraph.analytics.change.categories import KINDS
from driftgraph.cli import views
from driftgraph.cli.output import emit, example
from driftgraph.cli.parameters import Study, format_option, study_argument

_FOUND = "auto"


@click.command(epilog=example("overrule my-study name cash strike", "overrule my-study auto cash"))
@study_argument
@click.argument("kind", type=click.Choice([*KINDS, _FOUND]), metavar="KIND")
@click.argument("word", nargs=-1, required=True)
@format_option
def overrule(study: Study, kind: str, word: tuple[str, ...], style: str) -> None:
    """Give words another kind, and rank them by it.

    KIND is sense, topic, phrase, name, formula or misreading, or auto for the kind that was found.
    """
    found = study.corrections.overrule(dict.fromkeys(word, None if kind == _FOUND else kind))
    emit(style, found, lambda _: views.ranking.changes(found))


@click.command(epilog=example('exclude my-study "budget repair*"', "exclude my-study"))
@study_argument
@click.argument("phrase", nargs=-1)
@click.option("--undo", is_flag=True, help="Count these phrases again.")
@format_option
def exclude(study: Study, phrase: tuple[str, ...], undo: bool, style: str) -> None:
    """Leave the uses inside phrases or patterns out of the ranking. With none, list the study's corrections."""
    table = study.corrections.exclude(*phrase, undo=undo) if phrase else study.corrections.table()
    emit(style, table, lambda _: views.general.table(table, if_empty="Nothing is overruled or excluded."))

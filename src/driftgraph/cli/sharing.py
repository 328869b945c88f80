"""The commands that hand results to other tools and people."""

from typing import TYPE_CHECKING

import click

from driftgraph.cli.common import example, study_argument, word_list, words_option

if TYPE_CHECKING:
    from driftgraph.study.api import Study

option = click.option


@click.command(
    epilog=example("export my-study results/ --as xlsx", "export my-study out/ --as semeval --words targets.txt")
)
@study_argument
@click.argument("out", type=click.Path(file_okay=False))
@option(
    "--as",
    "--format",
    "kind",
    type=click.Choice(["csv", "parquet", "xlsx", "graphml", "gexf", "vectors", "semeval"]),
    default="csv",
    show_default=True,
)
@words_option
def export(study: "Study", out: str, kind: str, words: str | None) -> None:
    """Write tables, graphs, aligned vectors or SemEval answers."""
    for path in study.export(out, kind, word_list(words)):
        click.echo(path)


COMMANDS = (export,)

"""The commands that hand results to other tools and people."""

from typing import TYPE_CHECKING

import click

from driftgraph.cli.common import example, printable, study_argument, weight_option, word_list, words_option

if TYPE_CHECKING:
    from driftgraph.api import Study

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


@click.command(epilog=example("figure my-study decay decay.pdf", "figure my-study trajectory gay.png --word gay"))
@study_argument
@click.argument("name")
@click.argument("out", type=click.Path(dir_okay=False))
@option("--word", help="The word that the figure is about.")
@option("--other", metavar="WORD", help="The second word of `similarity`.")
@option("--period", help="The period of `network`, by name or year. [default: the last]")
@weight_option
def figure(study: "Study", name: str, out: str, **choices: str | None) -> None:
    """Save a figure as SVG, PDF or PNG, and print its caption.

    NAME is decay, word-fits or changes; or, with --word, tiss, trajectory, frequency, neighbors, network, senses
    or similarity.
    """
    chart = study.figure(name, **choices)
    chart.save(out)
    click.echo(printable(f"{chart.title}. {chart.caption}"))


@click.command(epilog=example("report my-study report.html --words gay,cell"))
@study_argument
@click.argument("out", type=click.Path(dir_okay=False), default="report.html")
@words_option
@option("--top", type=click.IntRange(0, 200), default=10, show_default=True, help="Words whose stories are told.")
def report(study: "Study", out: str, words: str | None, top: int) -> None:
    """Write one HTML file with the findings, evidence and methods."""
    study.report(out, word_list(words), top)
    click.echo(out)


COMMANDS = (figure, report, export)

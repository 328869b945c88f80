"""The commands that hand results to other tools and people."""

from typing import Any

import click
from click import option

from driftgraph.cli.output import example
from driftgraph.cli.parameters import (
    Study,
    by_option,
    list_option,
    study_argument,
    weight_option,
    where_option,
    words_option,
)
from driftgraph.progress import printable


@click.command(epilog=example("export my-study results.xlsx", "export my-study out/ --as semeval --words targets.txt"))
@study_argument
@click.argument("out", type=click.Path())
@option(
    "--as",
    "--format",
    "kind",
    type=click.Choice(["csv", "parquet", "xlsx", "graphml", "gexf", "vectors", "semeval"]),
    default="csv",
    show_default=True,
)
@words_option
def export(study: Study, out: str, kind: str, words: list[str] | None) -> None:
    """Write tables, graphs, aligned vectors or SemEval answers.

    OUT is a folder, or one workbook that ends in .xlsx.
    """
    for path in study.export(out, kind, words):
        click.echo(path)


@click.command(epilog=example("figure my-study decay decay.pdf", "figure my-study trajectory gay.png --word gay"))
@study_argument
@click.argument("name")
@click.argument("out", type=click.Path(dir_okay=False))
@option("--word", help="The word that the figure is about.")
@option("--other", metavar="WORD", help="The second word of `similarity`.")
@option("--period", help="The period of `network`, by name or year. [default: the last]")
@weight_option
@words_option
@by_option(None, "period, or year for `frequency`")
@where_option
@list_option("--toward", "The words at the high end of `axis`.")
@list_option("--away", "Those at its low end.")
@option("--field", help="The field of `groups`, `gap` or `keywords`.")
@option("--first", metavar="VALUE", help="Their first group.")
@option("--second", metavar="VALUE", help="Their second group. [default: the rest]")
@option("--within", multiple=True, metavar="FIELD", help="Compare groups only within this field.")
def figure(study: Study, name: str, out: str, **choices: Any) -> None:
    """Save a figure as SVG, PDF or PNG, and print its caption.

    NAME is decay, word-fits, changes or trends. With --word: tiss, trajectory, frequency, neighbors, network, senses,
    similarity, map, collocates or axis. With --field: groups, gap or keywords.
    """
    chart = study.figure(name, **choices)
    chart.save(out)
    click.echo(printable(f"{chart.title}. {chart.caption}"))


@click.command(epilog=example("report my-study report.html --words gay,cell"))
@study_argument
@click.argument("out", type=click.Path(dir_okay=False), default="report.html")
@words_option
@option("--top", type=click.IntRange(0, 200), default=10, show_default=True, help="Words whose stories are told.")
def report(study: Study, out: str, words: list[str] | None, top: int) -> None:
    """Write one HTML file with the findings, evidence and methods."""
    study.report(out, words, top)
    click.echo(out)

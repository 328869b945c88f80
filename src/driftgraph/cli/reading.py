"""The commands that read a study."""

import json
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
    study_argument,
    top_option,
    weight_option,
    where_option,
    words_option,
)


@click.command(epilog=example("info my-study"))
@study_argument
@format_option
def info(study: Study, style: str) -> None:
    """Show the periods, their sizes, and any warnings."""
    found = study.info()
    emit(style, found, lambda _: views.general.info(found), found["periods"])


@click.command(
    epilog=example("changes my-study --no-names", "changes my-study --between 1900 1990 --words targets.txt")
)
@study_argument
@option("--between", nargs=2, metavar="PERIOD PERIOD", help="Compare just two periods, by name or year.")
@words_option
@ranking_filters
@where_option
@top_option
@format_option
def changes(study: Study, style: str, **options: Any) -> None:
    """Rank the words by how much their use changed."""
    emit(style, study.changes(**options), lambda table: views.ranking.changes(table))


@click.command(epilog=example("turnover my-study --top 50"))
@study_argument
@top_option
@format_option
def turnover(study: Study, top: int | None, style: str) -> None:
    """List the words that are new or have vanished."""
    emit(style, study.turnover(top), lambda table: views.general.turnover(table))


@click.command(epilog=example("word my-study climate", "word my-study 'human rights' --where country=USA"))
@study_argument
@click.argument("word")
@option("--examples", type=click.IntRange(0, 50), default=3, help="Sentences on each side of the change. [default: 3]")
@where_option
@format_option
def word(study: Study, word: str, examples: int, where: tuple[str, ...], style: str) -> None:
    """Tell the story of a word, phrase or pattern, with sentences."""
    told = study.word(word, examples, where)
    emit(style, told, lambda _: views.story.story(told), told["trajectory"] or told["tiss"])


@click.command(epilog=example("robustness my-study --top 30", "robustness my-study --words gay,cell --runs 20"))
@study_argument
@words_option
@option("--runs", type=int, default=10, show_default=True, help="How often to repeat the measurement.")
@where_option
@top_option
@output_options
def robustness(study: Study, style: str, out: str | None, **options: Any) -> None:
    """Measure the top words again with other seeds and boundaries."""
    emit(style, study.robustness(**options), lambda table: views.counts.robustness(table), out=out)


@click.command(epilog=example("counterpart my-study internet 2010 1950"))
@study_argument
@click.argument("word")
@click.argument("source")
@click.argument("target")
@top_option
@format_option
def counterpart(study: Study, word: str, source: str, target: str, top: int | None, style: str) -> None:
    """Find what a word of one period was called in another."""
    emit(style, study.counterpart(word, source, target, top), lambda table: views.general.table(table))


@click.command(epilog=example("similarity my-study climate environment"))
@study_argument
@click.argument("word")
@click.argument("other")
@output_options
def similarity(study: Study, word: str, other: str, style: str, out: str | None) -> None:
    """Follow how alike two words or queries are over time."""
    emit(style, study.similarity(word, other), lambda table: views.general.table(table.drop(columns="start")), out=out)


@click.command("weak-links", epilog=example("weak-links my-study --weight raw"))
@study_argument
@weight_option
@top_option
@format_option
def weak_links(study: Study, weight: str | None, top: int | None, style: str) -> None:
    """Rank the core words by their weakest TISS link."""
    table = study.weak_links(top, weight)
    emit(style, table, lambda _: views.general.weak_links(table, study.snapshot.weight(weight)))


@click.command(epilog=example("decay my-study"))
@study_argument
@weight_option
@format_option
def decay(study: Study, weight: str | None, style: str) -> None:
    """Show how self-similarity falls with time, and its control."""
    found = study.decay(weight)
    emit(style, found, lambda _: views.general.decay(found), found["curve"])


@click.command(epilog=example("dynamics my-study --neighbors 5 --order 2"))
@study_argument
@option("--neighbors", type=int, help="Neighbors a period, the paper's n. [default: as analyzed]")
@option("--order", type=int, help="Lags, the paper's p. [default: as analyzed]")
@top_option
@format_option
def dynamics(study: Study, style: str, **options: Any) -> None:
    """Fit the VAR neighbor model, and list negative relationships."""
    found = study.dynamics(**options)
    emit(style, found, lambda _: views.general.dynamics(found), found["negative"])


@click.command(epilog=example("forecast my-study security"))
@study_argument
@click.argument("word", required=False)
@option("--method", type=click.Choice(["no-change", "smoothing", "model"]), help="[default: the best so far]")
@format_option
def forecast(study: Study, word: str | None, method: str | None, style: str) -> None:
    """Foresee a word's neighbors in the next period."""
    found = study.forecast(word, method)
    rows = {"neighbor": found["neighbors"]} if word else found["scores"]
    emit(style, found, lambda _: views.general.forecast(found), rows)


@click.command(
    epilog=example(
        "cypher my-study 'MATCH (w:Word {study: $study}) RETURN count(w)'",
        "cypher my-study word_tiss --param word=climate",
    )
)
@study_argument
@click.argument("query")
@option("--param", "parameters", multiple=True, metavar="NAME=VALUE", help="Bind $NAME to a number or a text.")
@option("--max-rows", type=click.IntRange(1), default=100_000, show_default=True)
@option("--timeout", type=click.FloatRange(0.1, 86_400), default=60, show_default=True, help="In seconds.")
@format_option
def cypher(study: Study, query: str, parameters: tuple[str, ...], max_rows: int, timeout: float, style: str) -> None:
    """Run your own read-only Cypher, or a shipped query by name."""
    bound = {}
    for name, _, text in (parameter.partition("=") for parameter in parameters):
        try:
            bound[name] = json.loads(text)
        except ValueError:
            bound[name] = text
    table = study.cypher(query, bound, max_rows, timeout)
    emit(style, table, lambda _: views.general.table(table))
    if table.attrs["more"]:
        click.echo(f"Only the first {max_rows:,} rows are shown. Raise --max-rows for more.", err=True)

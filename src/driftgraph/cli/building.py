"""The commands that make or change a study."""

from typing import TYPE_CHECKING, Any

import click

from driftgraph.cli.common import emit, example, format_option, stacked, study_argument

if TYPE_CHECKING:
    from driftgraph.study.api import Study

option = click.option
_neo4j = option("--neo4j", metavar="URI", help="A Neo4j server; NEO4J_USERNAME and NEO4J_PASSWORD sign in.")
_flag: dict[str, Any] = {"is_flag": True, "default": None}

_study_options = stacked(
    option("--period", metavar="LENGTH", help="month, quarter, year, decade, century, or N years. [default: chosen]"),
    option("--breaks", metavar="YEAR,...", help="Years that each start a new period."),
    option("--where", multiple=True, metavar="FIELD=VALUE", help="Keep only these texts. May be repeated."),
    option("--min-count", type=int, help="Uses that a word needs in a period. [default: 20]"),
    option("--cluster", metavar="FIELD", help="The unit of evidence. [default: author, else document]"),
    option("--within", metavar="FIELD", help="Compare only like with like, such as within each genre."),
    option("--control", **_flag, help="Also train on shuffled dates, to test the raw weights and the VAR."),
    option("--paper", **_flag, help="Eger & Mehler's recipe: CBOW, count 100, content words, raw weights."),
    option("--seed", type=int, help="The same seed gives the same study. [default: 0]"),
    option("--model", type=click.Choice(["skipgram", "cbow"]), help="[default: skipgram]"),
    option("--trainer", type=click.Choice(["numba", "gensim"]), help="[default: numba]"),
    option("--dimensions", type=int, help="[default: 100]"),
    option("--window", type=int, help="[default: 5]"),
    option("--epochs", type=int, help="[default: 5]"),
    option(
        "--pooled-start/--no-pooled-start", default=None, help="Start periods from pooled vectors. [default: if small]"
    ),
    _neo4j,
    option("--embedded", is_flag=True, help="Bring a study that lives in Neo4j back into its folder."),
    option("--scheduler", metavar="ADDRESS", help="Share the work out over a Dask cluster."),
    format_option,
)
reading_options = stacked(
    option("--language", metavar="CODE", help="Such as en, de, fr or ja."),
    option("--text-column", metavar="NAME", help="The column with the texts, if it has no usual name."),
    option("--date-column", metavar="NAME", help="The column with the dates, if it has no usual name."),
    option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 01/02/2024."),
    option("--date", "dates", multiple=True, metavar="DATE", help="The date of a whole input; once for each."),
    option("--metadata", metavar="TABLE", help="A table with each file's date and other fields."),
    option(
        "--input-format",
        type=click.Choice(["csv", "xlsx", "parquet", "json", "text", "lines", "tei", "conllu", "vertical", "tokens"]),
        metavar="NAME",
        help="csv, xlsx, parquet, json, text, lines, tei, conllu, vertical or tokens. [default: by the file]",
    ),
    option("--columns", metavar="ROLE=N,...", help="For a token a line, as in form=1,lemma=2,pos=3."),
    option("--encoding", metavar="NAME", help="Such as latin-2 or euc-jp. [default: detected]"),
    option("--lemmatize", **_flag, help="Supply lemmas where the input has none."),
)
_input_options = stacked(
    click.argument("study"),
    click.argument("inputs", nargs=-1, metavar="INPUT..."),
    option("--dry-run", is_flag=True, help="Only show what is understood of the inputs."),
    option("--add", is_flag=True, help="Add the inputs to the study's own, and keep its settings."),
    reading_options,
    option("--pos", **_flag, help="Supply word classes where the input has none."),
    option("--classes", metavar="CLASS,...", help="Study only these: noun, verb, adjective, name, other."),
    option("--spelling", metavar="TABLE", help="Variants and their standard spellings."),
    option("--terms", metavar="FILE", help="Multiword terms, one a line, that count as one word."),
    option("--max-words", type=int, help="Words to take from each file of vectors. [default: 20000]"),
    _study_options,
)


def _headline(study: "Study", style: str) -> None:
    from driftgraph.cli import views

    if study.info()["analyzed"]:
        changes = study.changes()
        emit(style, changes, lambda: views.headline(study, changes))
    else:
        emit(style, study.info(), lambda: views.info(study.info()), study.info()["periods"])


def _build(path: str, inputs: tuple[str, ...], analyze: bool, dry_run: bool, style: str, **options: Any) -> None:
    if dry_run:
        from driftgraph.cli import views
        from driftgraph.study.api import dry_run as preview

        found = preview(*(inputs or [path]), **options)
        emit(style, found, lambda: views.preview(found), found["periods"])
        return
    if not inputs and not options["add"]:
        raise click.UsageError(
            "Give a folder for the study and then the inputs, as in: driftgraph run my-study texts.csv"
        )
    from driftgraph.progress import show_progress
    from driftgraph.study import api

    with show_progress(), api.run(path, *inputs, analyze=analyze, **options) as study:
        _headline(study, style)


@click.command(epilog=example("demo"))
@click.argument("study", default="driftgraph-demo")
@_study_options
def demo(study: str, style: str, **options: Any) -> None:
    """Run the whole job on the State of the Union addresses."""
    from driftgraph.progress import show_progress
    from driftgraph.study import api

    with show_progress(), api.demo(study, **options) as made:
        _headline(made, style)


@click.command(epilog=example("run my-study texts.csv --period decade"))
@_input_options
def run(study: str, inputs: tuple[str, ...], **options: Any) -> None:
    """Ingest, analyze, and print the headline findings."""
    _build(study, inputs, True, **options)


@click.command(epilog=example("ingest my-study letters/ --dry-run", "ingest my-study letters/ --breaks 1850,1900"))
@_input_options
def ingest(study: str, inputs: tuple[str, ...], **options: Any) -> None:
    """Turn dated texts, or vectors, into a study's graph."""
    _build(study, inputs, False, **options)


@click.command(epilog=example("analyze my-study --neighbors 20"))
@study_argument
@option("--neighbors", type=int, help="Neighbors a period in the VAR model. [default: 10]")
@option("--order", type=int, help="Lags in the VAR model. [default: 1]")
@format_option
def analyze(study: "Study", neighbors: int | None, order: int | None, style: str) -> None:
    """Compute the results from the graph and write them back."""
    from driftgraph.progress import show_progress

    with show_progress():
        _headline(study.analyze(neighbors, order), style)


@click.command(epilog=example("push my-study --neo4j bolt://localhost:7687"))
@study_argument
@click.argument("uri", required=False)
@_neo4j
@option("--name", help="The study's name in Neo4j. [default: the folder's]")
@option("--move", is_flag=True, help="Let the study live in Neo4j from now on.")
def push(study: "Study", uri: str | None, neo4j: str | None, name: str | None, move: bool) -> None:
    """Copy a study's graph into Neo4j, without retraining."""
    import json

    from driftgraph.progress import show_progress

    with show_progress():
        name = study.push(neo4j or uri, name, move)
    click.echo(f"The study is in Neo4j. To query it in Neo4j Browser, first run  :param study => {json.dumps(name)}")


COMMANDS = (demo, run, ingest, analyze, push)

"""The commands that make or change a study."""

import json
from typing import Any

import click
from click import option

import driftgraph
from driftgraph.cli import views
from driftgraph.cli.output import emit, example
from driftgraph.cli.parameters import Study, format_option, options_for, stacked, study_argument
from driftgraph.ingest.options import Parsing, Subset, Wording
from driftgraph.progress import printable
from driftgraph.settings import SHARED_IF_ASKED, Analysis, Dating, Evidence, Importing, SecondLook, Selection, Training

_neo4j = option("--neo4j", metavar="URI", help="A Neo4j server; NEO4J_USERNAME and NEO4J_PASSWORD sign in.")
_study_options = stacked(
    options_for(Dating, Subset, Selection, Evidence, Training, SecondLook),
    _neo4j,
    option("--embedded", is_flag=True, help="Bring a study that lives in Neo4j back into its folder."),
    option("--scheduler", metavar="ADDRESS", help="Share the work out over the workers of a Dask scheduler."),
    option("--replace", is_flag=True, help="Let go of the study's texts that the inputs lack."),
    format_option,
)
_input_options = stacked(
    click.argument("study"),
    click.argument("inputs", nargs=-1, metavar="INPUT..."),
    option("--dry-run", is_flag=True, help="Only show what is understood of the inputs."),
    option("--add", is_flag=True, help="Add the inputs to the study's own texts, and keep its settings."),
    options_for(Wording, Parsing, Importing),
    _study_options,
)


def _headline(study: Study, style: str) -> None:
    info = study.info()
    if info["analyzed"]:
        emit(style, study.changes(), lambda table: views.ranking.headline(study, table))
    else:
        emit(style, info, lambda found: views.general.info(found), info["periods"])


def _build(path: str, inputs: tuple[str, ...], analyze: bool, dry_run: bool, style: str, **options: Any) -> None:
    if dry_run:
        found = driftgraph.dry_run(*(inputs or [path]), **options)
        emit(style, found, lambda _: views.general.preview(found), found["periods"])
        return
    if not inputs and not options["add"]:
        raise click.UsageError(
            "Give a folder for the study and then the inputs, as in: driftgraph run my-study texts.csv"
        )
    with driftgraph.run(path, *inputs, analyze=analyze, **options) as study:
        _headline(study, style)


@click.command(epilog=example("demo"))
@click.argument("study", default="driftgraph-demo")
@_study_options
def demo(study: str, style: str, **options: Any) -> None:
    """Run the whole job on the State of the Union addresses."""
    with driftgraph.demo(study, **options) as made:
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
@options_for(Analysis, SecondLook)
@format_option
def analyze(study: Study, style: str, **options: Any) -> None:
    """Compute the results from the graph and write them back."""
    _headline(study.analyze(**options), style)


@click.command(epilog=example("undo my-study"))
@study_argument
@format_option
def undo(study: Study, style: str) -> None:
    """Return to the version before the last change."""
    undone = {"undone": study.undo()}
    said = printable(f"Undone: {undone['undone']}. Another `undo` does it again.")
    emit(style, undone, lambda _: click.echo(said), [undone])


@click.command(epilog=example("push my-study --neo4j bolt://localhost:7687"))
@study_argument
@click.argument("uri", required=False)
@_neo4j
@option("--name", help="The study's name in Neo4j. [default: the folder's]")
@option("--move", is_flag=True, help="Let the study live in Neo4j from now on.")
def push(study: Study, uri: str | None, neo4j: str | None, name: str | None, move: bool) -> None:
    """Copy a study's graph into Neo4j, without retraining."""
    name = study.push(neo4j or uri, name, move)
    click.echo(f"The study is in Neo4j. To query it in Neo4j Browser, first run  :param study => {json.dumps(name)}")


@click.command(epilog=example("share my-study my-study-public", "share my-study my-study-public --include groups"))
@study_argument
@click.argument("out", type=click.Path(file_okay=False))
@option("--include", type=click.Choice(SHARED_IF_ASKED), multiple=True, help="Let this go along too. Repeatable.")
def share(study: Study, out: str, include: tuple[str, ...]) -> None:
    """Copy a study without its texts, to pass on, and list what it holds."""
    contents = study.share(out, include)
    click.echo(printable("\n".join([f"{out} can be read and served like any study.", *contents])))

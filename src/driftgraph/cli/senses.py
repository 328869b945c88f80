"""The commands about word senses."""

import shlex
from typing import Any

import click
from click import option

import driftgraph
from driftgraph.cli import views
from driftgraph.cli.output import emit, example
from driftgraph.cli.parameters import Study, format_option, options_for, study_argument, top_option, words_option
from driftgraph.ingest.options import Parsing, Wording

_boundary = option("--boundary", type=float, required=True, metavar="YEAR", help="Uses before it are historical.")
_label_columns = option("--label-columns", metavar="ROLE=N,...", help="For a token a line: form=1,lemma=3,sense=5.")
_encoder = option(
    "--encoder",
    is_flag=False,
    flag_value="default",
    metavar="[MODEL]",
    help='Use a contextual encoder, by name or folder. Needs the extra "encoder-lite".',
)


@click.group(epilog=example("senses induce my-study bank"))
def senses() -> None:
    """Tell a word's senses apart, and follow their shares."""


@senses.command(epilog=example("senses induce my-study bank cell"))
@study_argument
@click.argument("word", nargs=-1)
@words_option
@format_option
def induce(study: Study, word: tuple[str, ...], words: list[str] | None, style: str) -> None:
    """Find senses without labels: of these words, or of the 20 most changed."""
    emit(style, study.senses.induce([*word, *(words or ())]), lambda shares: views.senses.of_shares(study, shares))


@senses.command(epilog=example("senses export my-study bank.xlsx bank", "senses export my-study doubtful.xlsx"))
@study_argument
@click.argument("out", type=click.Path(dir_okay=False))
@click.argument("word", nargs=-1)
@option("--top", type=click.IntRange(1), default=30, show_default=True, help="Uses for each word.")
def export(study: Study, out: str, word: tuple[str, ...], top: int) -> None:
    """Write uses to a spreadsheet for labelling, the least certain first."""
    count, command = study.senses.export(out, word, top), shlex.join(["senses", "tag", str(study.folder.path), out])
    click.echo(f"Wrote {count} uses. Fill in the column 'sense', and then run: driftgraph {command}")


def _add(study: Study, labels: tuple[str, ...], columns: str | None) -> None:
    counts = study.senses.add_labels(*labels, columns=columns)
    click.echo(
        "Labels: {new} new, {changed} changed, {known} known; {unlabelled} rows have none.".format(**counts), err=True
    )


@senses.command("import", epilog=example("senses import my-study bank.xlsx"))
@study_argument
@click.argument("labels", nargs=-1, required=True)
@_label_columns
def import_labels(study: Study, labels: tuple[str, ...], label_columns: str | None) -> None:
    """Keep labels in the study, without tagging."""
    _add(study, labels, label_columns)


@senses.command(epilog=example("senses tag my-study bank.xlsx"))
@study_argument
@click.argument("labels", nargs=-1)
@_label_columns
@words_option
@_encoder
@format_option
def tag(study: Study, labels: tuple[str, ...], label_columns: str | None, style: str, **options: Any) -> None:
    """Import any LABELS, and label every use of the labelled words."""
    if labels:
        _add(study, labels, label_columns)
    emit(style, study.senses.tag(**options), lambda shares: views.senses.of_shares(study, shares))


@senses.command(epilog=example("senses evaluate labels.tsv --boundary 1900 --corpus old.jsonl --corpus new.jsonl"))
@click.argument("labels", nargs=-1, required=True)
@_boundary
@option("--corpus", multiple=True, metavar="INPUT", help="Dated plain text for the vectors. May be repeated.")
@option("--vectors", metavar="FILE", help="Pretrained contemporary vectors, in the place of NWJC2vec.")
@option("--min-uses", type=click.IntRange(2), default=5, show_default=True, help="On each side. The paper has 50.")
@option("--historical-labels", type=click.IntRange(1), metavar="N", help="Train on at most N a word.")
@_encoder
@_label_columns
@option("--label-date", "label_dates", multiple=True, metavar="DATE", help="The date of LABELS; once for each.")
@option("--statistics", is_flag=True, help="With json or csv, give Table 11 in place of Table 12.")
@option("--seed", type=int, help="[default: 0]")
@options_for(Wording, Parsing)
@format_option
def evaluate(labels: tuple[str, ...], statistics: bool, style: str, **options: Any) -> None:
    """Run the experiment of Komiya et al. on labelled uses."""
    found = driftgraph.evaluate_senses(labels, **options)
    emit(style, found.statistics if statistics else found.results, lambda _: views.senses.evaluation(found))


@senses.command(epilog=example("senses change usages.tsv --boundary 1900"))
@click.argument("usages", nargs=-1, required=True)
@_boundary
@option("--encoder", default="default", metavar="MODEL", help='By name or folder. Needs the extra "encoder-lite".')
@option("--language", metavar="CODE", help="Has no effect: one default encoder serves all.")
@option("--most-uses", type=click.IntRange(2), default=200, show_default=True, help="Sampled from each side.")
@top_option
@format_option
def change(usages: tuple[str, ...], top: int | None, style: str, **options: Any) -> None:
    """Grade the change between two sets of usages, with an encoder."""
    table = driftgraph.graded_change(usages, **options)[:top]
    emit(style, table, lambda _: views.general.table(table))

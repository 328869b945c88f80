"""CoNLL-U."""

from collections.abc import Iterator

from conllu.exceptions import ParseException
from conllu.parser import parse_comment_line, parse_id_value

from driftgraph.errors import InputError
from driftgraph.ingest.dates import date_in_name
from driftgraph.ingest.formats.table import date_among
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Annotation, Record, Report
from driftgraph.ingest.sources import Source

_ABOUT_A_SENTENCE = ("sent_id", "text", "newpar", "s_", "global.")


def _record(annotation: Annotation, metadata: dict[str, str], line: int, options: Reading) -> Record:
    named = date_in_name(metadata.get("id", ""))
    return Record(annotation, date_among(metadata, options) or (named and named.label), metadata, f"line {line}")


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    annotation, first_line, before = Annotation(), 1, ""
    metadata: dict[str, str] = {}
    contraction, first_part, last_part = "", 0, 0
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            annotation.end_sentence()
            last_part = 0
        elif line.startswith("#"):
            for key, value in parse_comment_line(line):
                if key.startswith("newdoc") and annotation.starts:
                    yield _record(annotation, metadata, first_line, options)
                    annotation, metadata, first_line = Annotation(), {}, number
                if value and not annotation.starts and not key.startswith(_ABOUT_A_SENTENCE):
                    metadata[key.removeprefix("meta::").removeprefix("newdoc ")] = value
        else:
            try:
                label, form, lemma, universal, native, _, _, _, _, misc = line.rstrip("\n").split("\t")
                index = int(label) if label.isdecimal() else parse_id_value(label)
            except (ValueError, ParseException) as error:
                raise InputError(
                    f"{source.name}, line {number} is not CoNLL-U, which has a number and nine more columns. "
                    "For another layout, give --input-format tokens and --columns."
                ) from error
            lemma, tag = lemma.strip("_"), universal.strip("_") or native.strip("_")
            after = "" if "SpaceAfter=No" in misc else " "
            if isinstance(index, tuple):
                if index[1] == "-":  # the other kind, 8.1, is a word that is not in the text
                    contraction, first_part, last_part, after_contraction = form, index[0], index[2], after
            elif index is None or index > last_part:
                annotation.add(form, lemma, tag, before)
                before = after
            elif index == first_part:
                annotation.add(contraction, lemma or form, tag, before)
                before = after_contraction
            else:
                annotation.add_within_last(form, lemma, tag)
    yield _record(annotation, metadata, first_line, options)

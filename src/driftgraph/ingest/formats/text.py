"""Plain text, COHA's text files, and files with one tokenized sentence a line."""

import re
from collections.abc import Iterator
from itertools import chain

from driftgraph.ingest.formats import nexis, parlamint, prose
from driftgraph.ingest.options import Reading
from driftgraph.ingest.records import Record, Report
from driftgraph.ingest.refusals import NotTextsError
from driftgraph.ingest.sources import Source

_PART = 8 << 20
_COHA_ID = re.compile(r"\s*(?:@@|##)(\d+)\s")
_COHA_TEXT = re.compile(r"\n(?=(?:@@|##)\d+\s)")
# COHA blanks out ten words in every two hundred, and marks paragraphs.
_COHA_GAP = re.compile(r"(?:@ ){9}@|<[pP]>")
_NGRAM = re.compile(r"[^\t\n]{1,200}(?:\t[12]\d{3}(?:\t\d+){2,3}|(?:\t[12]\d{3},\d+,\d+)+)(?:\n|\Z)")
_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n|[ -] .*\n){1,60})---\n")


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """The fields between two lines of dashes, with which a blog's Markdown files start, and the rest."""
    found = _FRONT_MATTER.match(text)
    pairs = re.findall(r"^([\w-]+): *(.+)", found[1], re.MULTILINE) if found else []
    return {name: value.strip("\"' ") for name, value in pairs}, text[found.end() :] if found else text


def _part_records(source: Source, part: str, options: Reading, report: Report) -> Iterator[Record]:
    has_ids = ("@" in part and "\n@@" in part) or ("#" in part and "\n##" in part)
    for text in _COHA_TEXT.split(part) if has_ids else [part]:
        if coha := _COHA_ID.match(text):
            text = _COHA_GAP.sub("\n\n", text[coha.end() :])
            yield Record(text.strip(), metadata={"id": coha[1]}, tokenized=options.input_format == "lines")
        elif options.input_format == "lines":
            yield Record(text.strip(), tokenized=True)
        elif text and not text.isspace():
            fields, text = _front_matter(text)
            if "date" in fields:
                report.understand("date from 'date' at the head of each file")
            for record in prose.records(source, text, report, fields.pop("date", None)):
                record.metadata |= fields
                yield record


def read(source: Source, options: Reading, report: Report) -> Iterator[Record]:
    if speeches := parlamint.speech_table(source):
        yield from parlamint.text_records(source, speeches, report)
        return
    parts = source.lines(_PART)
    first = next(parts, "")
    if _NGRAM.match(first):
        raise NotTextsError(
            f"{source.name} holds counts of n-grams, and driftgraph needs running text. Give texts, or vectors that "
            "were trained on the n-grams, such as those of HistWords."
        )
    count = 0
    for part in [first + "".join(parts)] if nexis.recognizes(first) else chain([first], parts):
        for record in _part_records(source, part, options, report):
            count += 1
            record.place = record.place or (f"part {count}" if count > 1 else "")
            yield record
    if not count:
        yield Record("")

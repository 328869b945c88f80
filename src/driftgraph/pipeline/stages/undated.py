"""Texts with groups and no dates. They make a study of one period, in which groups can be compared."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from driftgraph.errors import InputError
from driftgraph.ingest.corpus import FIELD_PREFIX
from driftgraph.ingest.dates import NO_DATE
from driftgraph.ingest.documents import Input, read_documents
from driftgraph.ingest.options import Reading
from driftgraph.ingest.periods import Period, Timeline
from driftgraph.ingest.records import Document, Report
from driftgraph.ingest.refusals import NoDatesError

ONE_PERIOD = "none"  # as --period
_LEAST_A_GROUP = 5
_HAS_YEAR = re.compile(r"(?<!\d)(1[0-9]|20)\d\d(?!\d)|\d+[/.]\d+[/.]\d+")


def _is_grouping(values: Iterable[int]) -> bool:
    """Whether most of these counts of texts lie in two or more groups that are large enough to compare."""
    sizes = list(values)
    large = [size for size in sizes if size >= _LEAST_A_GROUP]
    return len(large) >= 2 and 2 * sum(large) > sum(sizes)


def _may_be_dates(values: Counter[str]) -> bool:
    return sum(count for value, count in values.items() if _HAS_YEAR.search(value[:40])) > 0.9 * values.total()


def has_groups(documents: pd.DataFrame) -> bool:
    return any(_is_grouping(documents[name].value_counts()) for name in documents if str(name).startswith(FIELD_PREFIX))


def _undated(inputs: Sequence[Input], options: Reading, report: Report, refusal: InputError) -> Iterator[Document]:
    fields: defaultdict[str, Counter[str]] = defaultdict(Counter)
    try:
        for document in read_documents(inputs, replace(options, dates=("2000",) * len(inputs)), report):
            for name, value in document.record.metadata.items():
                fields[name][value] += 1
            yield replace(document, date=NO_DATE)
    except InputError:
        raise refusal from None
    # A field that may hold the dates under an unusual name is a question for the user.
    if any(map(_may_be_dates, fields.values())) or not any(_is_grouping(each.values()) for each in fields.values()):
        raise refusal
    report.understood[:] = [line for line in report.understood if "date" not in line or "text" in line]
    report.understand("no dates, so groups can be compared and periods cannot; --date-column names any dates")


def dated_or_grouped(inputs: Sequence[Input], options: Reading, report: Report) -> Iterator[Document]:
    """The documents of the inputs. If none has a date they are still read, provided that a field groups them."""
    try:
        yield from read_documents(inputs, options, report)
    except NoDatesError as refusal:
        if options.date_column:
            raise
        vars(report).update(vars(Report()))
        yield from _undated(inputs, options, report, refusal)


def one_period(documents: pd.DataFrame) -> Timeline:
    start, end = float(documents["start"].min()), float(documents["end"].max())
    name = NO_DATE.label if (start, end) == NO_DATE[:2] else "all"
    period = Period(name, 0, 0, start, end, len(documents), int(documents["tokens"].sum()))
    return Timeline([period], np.zeros(len(documents), np.int32), [], None)

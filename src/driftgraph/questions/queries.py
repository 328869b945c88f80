"""A query's matches in a study, and what they are."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.counts.left_aside import left_aside_note
from driftgraph.analytics.counts.matches import Matches
from driftgraph.analytics.counts.queries import find, text_of
from driftgraph.analytics.counts.query_words import WILDCARDS
from driftgraph.analytics.design.grouping import BLOCK, DOCUMENT
from driftgraph.columns import About, as_table
from driftgraph.errors import UnknownWordError
from driftgraph.ingest.corpus import Corpus
from driftgraph.questions.arguments import row_limit
from driftgraph.questions.subset import Where, documents_where
from driftgraph.storage.snapshot import Snapshot

_FORMS_NAMED = 6


class Form(TypedDict):
    """What a query matches, commonest first."""

    form: Annotated[str, About("A word or phrase that it matches.")]
    count: Annotated[int, About("How often that occurs.")]


def match(snapshot: Snapshot, query: str, chosen: np.ndarray | None = None) -> Matches:
    """The query's matches, in all documents or in the `chosen`. It is an error if the texts have none anywhere."""
    found = find(snapshot.corpus, query)
    if len(found):
        return found if chosen is None or chosen.all() else found[found.of_documents(chosen)]
    if found.text.replace("-", "").isalpha():
        raise snapshot.unknown(query)
    for text in found.unmatched or [found.text]:
        if aside := left_aside_note(snapshot.corpus, text):
            raise UnknownWordError(aside)
    raise UnknownWordError(f"“{found.text}” does not occur in the texts. {_remedy(snapshot, found.text)}")


def _remedy(snapshot: Snapshot, text: str) -> str:
    if snapshot.settings.lemmatize and not WILDCARDS.keys().isdisjoint(text):
        return "The study counts lemmas, so a pattern must fit those."
    return "Check its spelling. Numbers, punctuation and spaces must be as the texts have them."


def absence(corpus: Corpus, texts: Sequence[str]) -> list[str]:
    """Sentences on the queries that match nothing."""
    aside = {text: note for text in texts if (note := left_aside_note(corpus, text))}
    lacking = ", ".join(text for text in texts if text not in aside)
    return [f"Not in the texts: {lacking}."] * bool(lacking) + list(aside.values())


def _forms_of_words(found: Matches) -> pd.Series:
    counted, texts = pd.DataFrame(found.words()).value_counts(sort=False).sort_index(), found.corpus.words["text"].array
    ids = counted.index.to_frame().to_numpy()
    words = [pd.Series(texts.take(column, allow_fill=True)) for column in ids.T]
    if len(words) == 1:
        return counted.set_axis(words[0])
    form = words[0].str.cat(words[1:], sep=" ", na_rep="").str.replace(" +", " ", regex=True).str.rstrip()
    return counted.groupby(form.to_numpy(), sort=False).sum()  # with a paragraph's end inside it, a phrase has an END


def _forms_as_written(found: Matches) -> pd.Series:
    texts, which = found.corpus.written(found.byte_spans)
    counts = pd.Series(np.bincount(which, minlength=len(texts)))
    return counts.groupby(np.array([" ".join(text.lower().split()) for text in texts], object)).sum()


def forms(found: Matches) -> pd.DataFrame:
    counted = _forms_of_words(found) if found.spans is None else _forms_as_written(found)
    counted = counted.sort_values(ascending=False, kind="stable")
    return as_table(Form, {"form": counted.index.array, "count": counted.to_numpy()})


def matches(snapshot: Snapshot, query: str, where: Where = None, top: int | None = 20) -> pd.DataFrame:
    found = match(snapshot, query, documents_where(snapshot, where))
    return with_notes(forms(found)[: row_limit(top)], *found.notes, *absence(snapshot.corpus, found.unmatched))


def what_matched(*queries: Matches) -> list[str]:
    """A sentence for each query that is more than a word, and any on how one was read."""
    sentences = []
    for found in queries:
        if len(found) and not found.is_word:
            table = forms(found)
            named = ", ".join(f"{form} ({count:,})" for form, count in table[:_FORMS_NAMED].itertuples(index=False))
            more = f" and {len(table) - _FORMS_NAMED:,} more" if len(table) > _FORMS_NAMED else ""
            lacking = absence(found.corpus, found.unmatched)
            sentences.append(" ".join([f"“{found.text}” matches {named}{more}.", *lacking]))
        sentences += found.notes
    return sentences


def with_notes(table: pd.DataFrame, *notes: str) -> pd.DataFrame:
    """What a reader should be told beside a table is in its `attrs["notes"]`."""
    table.attrs["notes"] = list(notes)
    return table


def unit_note(unit: str, counts: str = "") -> str:
    if unit == BLOCK:
        return "With so few texts, each block of text counts as one source, which ignores how authors differ."
    return f"Each {unit if unit == DOCUMENT else f'value of {unit}'} counts as one source{counts}."


def as_shown(snapshot: Snapshot, asked: str) -> str:
    """How a row spells what was asked for."""
    if (row := snapshot.find(asked)) is not None:
        return snapshot.words["text"].iloc[row]
    return text_of(snapshot.corpus, asked) if snapshot.has_texts else asked

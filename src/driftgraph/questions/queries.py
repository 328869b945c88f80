"""A query's matches in a study, and what they are."""

import re
from typing import Annotated

import numpy as np
import pandas as pd
from typing_extensions import TypedDict

from driftgraph.analytics.counts.queries import Matches, find, text_of
from driftgraph.analytics.design.grouping import BLOCK, DOCUMENT
from driftgraph.columns import About, as_table
from driftgraph.errors import UnknownWordError
from driftgraph.ingest.corpus import END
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
    if not re.search(r"[\s|*?]", query.strip()):
        raise snapshot.unknown(query)
    remedy = "The study holds lemmas, so give those." if snapshot.settings.lemmatize else "Check its spelling."
    raise UnknownWordError(f"Nothing in the texts matches {query!r}. {remedy}")


def forms(found: Matches) -> pd.DataFrame:
    columns, texts = np.arange(found.lengths.max(initial=1)), found.corpus.words["text"].array
    ids = found.corpus.tokens.take(found.places[:, None] + columns, mode="clip")
    counted = pd.DataFrame(np.where(columns < found.lengths[:, None], ids, END)).value_counts(sort=False)
    counted = counted.sort_index().sort_values(ascending=False, kind="stable")
    words = [pd.Series(texts.take(np.array(counted.index.get_level_values(at)), allow_fill=True)) for at in columns]
    form = words[0].str.cat(words[1:], sep=" ", na_rep="").str.rstrip() if len(words) > 1 else words[0]
    return as_table(Form, {"form": form, "count": counted.to_numpy()})


def matches(snapshot: Snapshot, query: str, where: Where = None, top: int | None = 20) -> pd.DataFrame:
    return forms(match(snapshot, query, documents_where(snapshot, where)))[: row_limit(top)]


def what_matched(*queries: Matches) -> list[str]:
    """A sentence for each query that is more than a word."""
    sentences = []
    for found in (found for found in queries if len(found) and not found.is_word):
        table = forms(found)
        named = ", ".join(f"{form} ({count:,})" for form, count in table[:_FORMS_NAMED].itertuples(index=False))
        more = f" and {len(table) - _FORMS_NAMED:,} more" if len(table) > _FORMS_NAMED else ""
        lacking = f" Not in the texts: {', '.join(found.unmatched)}." if found.unmatched else ""
        sentences.append(f"“{found.text}” matches {named}{more}.{lacking}")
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
    if snapshot.find(asked) is not None:
        return snapshot.text(asked)
    return text_of(snapshot.corpus, asked) if snapshot.has_texts else asked

"""The first pass, narrowed to one language."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from driftgraph.ingest.identification import identifier
from driftgraph.ingest.identification.account import give_account
from driftgraph.ingest.identification.choice import passages_to_leave
from driftgraph.ingest.identification.leaving_aside import byte_extents, leave_aside
from driftgraph.ingest.identification.spellings import NO_WORD
from driftgraph.ingest.identification.survey import Survey
from driftgraph.ingest.languages import ALL
from driftgraph.ingest.raw_tokens import RawTokens, retokenized
from driftgraph.ingest.records import Report
from driftgraph.ingest.tokenizer import has_own_rules


@dataclass
class StudiedText:
    """`raw` is split by the rules of `language`. `left_aside` has the start and stop of each stretch of bytes that has
    lost its tokens, and `documents` the rows that those lie in.
    """

    raw: RawTokens
    language: str | None
    left_aside: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), np.int64))
    documents: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))


def in_one_language(read: Callable[[str | None], RawTokens], asked: str | None, report: Report) -> StudiedText:
    """`read` makes the first pass by a language's rules. `asked` is a code, ALL, or None for the main language."""
    language = None if asked == ALL else asked
    with ThreadPoolExecutor(1) as meanwhile:
        meanwhile.submit(identifier.model)
        raw = read(language)
    survey = Survey(raw)
    if language is None:
        if (language := survey.main_language) is None:
            report.understood.append("language not identified, so all the text is kept; --language names it")
            return StudiedText(raw, None)
        report.understood.append(f"language {identifier.language_name(language)}, identified from the texts")
        if has_own_rules(language) and not (raw.documents["annotated"] | raw.documents["tokenized"]).all():
            raw = retokenized(raw, language, raw.folder / language)
            survey = Survey(raw)
    passages = None if asked == ALL else passages_to_leave(survey, language, report)
    if passages is None:
        return StudiedText(raw, language)
    passages = leave_aside(raw, passages, survey.spellings.of_label != NO_WORD)
    give_account(survey, language, passages, report)
    return StudiedText(raw, language, byte_extents(raw, passages), passages["document"].to_numpy())

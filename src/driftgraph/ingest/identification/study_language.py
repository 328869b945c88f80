"""The first pass, narrowed to one language."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from driftgraph.ingest.identification import identifier
from driftgraph.ingest.identification.account import give_account
from driftgraph.ingest.identification.choice import passages_to_leave
from driftgraph.ingest.identification.leaving_aside import byte_extents, leave_aside
from driftgraph.ingest.identification.spellings import NO_WORD
from driftgraph.ingest.identification.survey import Survey
from driftgraph.ingest.languages import ALL
from driftgraph.ingest.raw_tokens import RawTokens, retokenized
from driftgraph.ingest.records import Document, Report
from driftgraph.ingest.tokenizer import rules_of

# Tokenizes documents by the rules of a language.
FirstPass = Callable[[Iterable[Document], str | None], RawTokens]

_OPENING_TEXTS, _OPENING_CHARACTERS = 8, 200
_CLEAR_LEAD = 2 / 3


@dataclass
class StudiedText:
    """`raw` is split by the rules of `language`. `left_aside` has the start and stop of each stretch of bytes that has
    lost its tokens, `documents` the rows that those lie in, and `lost` how many tokens of each label they had.
    """

    raw: RawTokens
    language: str | None
    left_aside: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), np.int64))
    documents: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    lost: np.ndarray | int = 0


def _guess(documents: Iterable[Document]) -> tuple[str | None, Iterable[Document]]:
    """The language of the first texts, if it has rules of its own, and all the texts."""
    rest = iter(documents)
    with ThreadPoolExecutor(1) as meanwhile:
        meanwhile.submit(identifier.model)
        opening = list(islice(rest, _OPENING_TEXTS))
    plain = (text for document in opening if isinstance(text := document.record.content, str))
    language, _ = identifier.identify(text[len(text) // 2 :][:_OPENING_CHARACTERS] for text in plain)
    return language if rules_of(language) != rules_of(None) else None, chain(opening, rest)


def _by_rules_of(language: str | None, survey: Survey) -> Survey:
    raw = survey.raw
    if rules_of(language) == rules_of(raw.language) or (raw.documents["annotated"] | raw.documents["tokenized"]).all():
        return survey
    return Survey(retokenized(raw, language))


def _identified(documents: Iterable[Document], read: FirstPass, report: Report) -> tuple[Survey, str | None]:
    """The first texts only save time: if they mislead, or the race is close, the texts are split again."""
    guess, documents = _guess(documents)
    survey = Survey(read(documents, guess))
    if not survey.main_language or survey.share([survey.main_language]) < _CLEAR_LEAD:
        survey = _by_rules_of(None, survey)
    if language := survey.main_language:
        report.understood.append(f"language {identifier.language_name(language)}, identified from the texts")
    else:
        report.understood.append("language not identified, so all the text is kept; --language names it")
    return _by_rules_of(language, survey), language


def in_one_language(documents: Iterable[Document], read: FirstPass, asked: str | None, report: Report) -> StudiedText:
    """`asked` is a language's code, ALL, or None for the main language."""
    if asked in (None, ALL):
        survey, language = _identified(documents, read, report)
    else:
        survey, language = Survey(read(documents, asked)), asked
    raw = survey.raw
    if language is None or asked == ALL or (passages := passages_to_leave(survey, language, report)) is None:
        return StudiedText(raw, language)
    counts = np.append(raw.counts, 0)
    passages = leave_aside(raw, passages, survey.spellings.of_label != NO_WORD)
    give_account(survey, language, passages, report)
    return StudiedText(raw, language, byte_extents(raw, passages), passages["document"].to_numpy(), counts - raw.counts)

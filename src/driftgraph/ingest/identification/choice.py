"""Which text is studied, given the language that was asked for or identified."""

import pandas as pd

from driftgraph.ingest.identification.identifier import group_of, is_known, language_name, standard_code
from driftgraph.ingest.identification.passages import foreign_passages
from driftgraph.ingest.identification.runs import with_the_rest
from driftgraph.ingest.identification.survey import Survey
from driftgraph.ingest.records import Report

_RIVAL = 0.5  # a language with this much of the main one's text has enough of the sample to stand on its own
_LEAST_SHARE, _ENOUGH_TOKENS = 0.01, 50_000


def can_be_studied(tokens: int, total: int) -> bool:
    """Whether a minor language has enough text to be the one that a user means."""
    return tokens >= min(_ENOUGH_TOKENS, _LEAST_SHARE * total)


def passages_to_leave(survey: Survey, language: str, report: Report) -> pd.DataFrame | None:
    """What is not in `language`. If that language cannot be found in the texts, all of them are taken to be in it."""
    wanted, main, name = standard_code(language), survey.main_language, language_name(language)
    own = group_of(wanted)
    if not is_known(wanted):
        report.understood.append(f"language {name}, which driftgraph cannot tell from others, so all the text is kept")
        return None
    if main is None:
        return None
    if survey.is_sister(wanted, main):
        return foreign_passages(survey, {*own, *group_of(main)})
    if survey.share(own) >= _RIVAL * survey.share(group_of(main)) and survey.is_believable(wanted):
        return foreign_passages(survey, own)
    # Here doubtful text is far likelier to be in the main language, so only the sure passages are kept.
    passages = foreign_passages(survey, group_of(main))
    found = int((passages["stop"] - passages["first"])[passages["language"].isin(own)].sum())
    if can_be_studied(found, survey.raw.counts.sum()):
        pieces = with_the_rest(survey.raw, passages).fillna({"language": main})
        return pieces[~pieces["language"].isin(own)]
    report.notices.append(
        f"The texts read as {language_name(main)}, with {'too little' if found else 'no'} {name} to study. All of them "
        f"are kept, and split into words as {name}. If they are not a form of {name}, give --language {main}."
    )
    return None

"""Lemmas and word classes for texts that come without them."""

from collections.abc import Callable

from driftgraph.errors import InputError
from driftgraph.ingest.extras import import_extra

_TAGGER_MODELS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}


def lemmatizer(language: str | None) -> Callable[[str], str]:
    simplemma = import_extra("simplemma", "tagging", "--lemmatize")
    try:
        simplemma.lemmatize("a", lang=language or "?")
    except ValueError as error:
        raise InputError(f"--lemmatize needs a --language that simplemma knows, such as en or de ({error}).") from error
    return lambda form: simplemma.lemmatize(form, lang=language)


def tagger(language: str | None) -> Callable[[str], str]:
    """A function that gives a spelling's most probable tag."""
    if language not in _TAGGER_MODELS:
        raise InputError(f"--pos needs --language {', '.join(_TAGGER_MODELS)}. For others, give tagged input.")
    model = import_extra("HanTa.HanoverTagger", "tagging", "--pos").HanoverTagger(_TAGGER_MODELS[language])
    return lambda form: model.analyze(form)[1]

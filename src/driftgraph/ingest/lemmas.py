"""Lemmas and word classes for texts that come without them."""

from collections.abc import Callable
from functools import cache, partial
from math import exp
from typing import Any

from driftgraph.errors import InputError
from driftgraph.ingest.extras import import_extra

_TAGGER_MODELS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}
# The tags of the British National Corpus for a past tense or participle, and for a verb's base form.
_PAST, _PRESENT = ("VVD", "VVN"), ("VVB", "VVI")
_LEAST_PAST_SHARE = 0.9  # of a form's uses: "felt" has 0.99, but "thought" 0.85, "rose" 0.73 and "bit" 0.08


def _hanover_tagger(language: str, option: str) -> Any:
    return import_extra("HanTa.HanoverTagger", "tagging", option).HanoverTagger(_TAGGER_MODELS[language])


def _with_irregular_verbs(lemmatize: Callable[[str], str]) -> Callable[[str], str]:
    """simplemma knows no frequencies, so it leaves a form that is also some rare word: broke, felt, won.

    HanTa knows how often each form is a past tense. One that nearly always is joins its verb.
    """
    model = _hanover_tagger("en", "--lemmatize")

    def share(form: str, tags: tuple[str, ...]) -> float:
        """Of the form's uses in the British National Corpus, if it has any."""
        shares = {tag: exp(log_share) for tag, log_share in model.tag_word(form)} if form in model.cache else {"": 1}
        return sum(shares.get(tag, 0) for tag in tags) / sum(shares.values())

    @cache
    def lemma_of(form: str) -> str:
        lemma = lemmatize(form)
        # A regular ending is simplemma's to judge, and so is a form for which it has found a verb.
        if form.endswith("ed") or share(form, _PAST) < _LEAST_PAST_SHARE or (lemma != form and share(lemma, _PRESENT)):
            return lemma
        verb = model.analyze(form)[0]
        return verb if share(verb, _PRESENT) else lemma

    return lemma_of


def lemmatizer(language: str | None) -> Callable[[str], str]:
    simplemma = import_extra("simplemma", "tagging", "--lemmatize")
    try:
        simplemma.lemmatize("a", lang=language or "?")
    except ValueError as error:
        raise InputError(f"--lemmatize needs a --language that simplemma knows, such as en or de ({error}).") from error
    lemmatize = partial(simplemma.lemmatize, lang=language)
    return _with_irregular_verbs(lemmatize) if language == "en" else lemmatize


def tagger(language: str | None) -> Callable[[str], str]:
    """A function that gives a spelling's most probable tag."""
    if language not in _TAGGER_MODELS:
        raise InputError(f"--pos needs --language {', '.join(_TAGGER_MODELS)}. For others, give tagged input.")
    model = _hanover_tagger(language, "--pos")
    return lambda form: model.analyze(form)[1]

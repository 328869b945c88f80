"""The language of some words, by py3langid: naive Bayes on byte n-grams (Lui and Baldwin 2012)."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from babel import Locale

SURE = 0.9  # the library tempers its probabilities by the length of the text
WINDOW = 30  # words that it is shown at a time
FEWEST_WORDS = 8
NOT_A_LANGUAGE = "zxx"
_WINDOWS_CHECKED = 51
# It shares its probability among the languages of each group, and cannot part them.
_GROUPS = (("nb", "nn", "da"), ("hr", "bs", "sr"), ("id", "ms"))
# Its Norwegian is Bokmål, and it takes old or informal English, Chinese and Arabic for these varieties.
_CODES = {"no": "nb", "pcm": "en", "wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar"}


@cache
def model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def standard_code(language: str) -> str:
    return _CODES.get(language, language)


def is_known(language: str) -> bool:
    return language in map(standard_code, model().labels)


def group_of(language: str) -> tuple[str, ...]:
    return next((group for group in _GROUPS if language in group), (language,))


def language_name(language: str) -> str:
    return Locale("en").languages.get(language, language)


def identify(words: Iterable[str]) -> tuple[str, float]:
    """The likeliest language, and its probability. Below SURE, that counts its group and varieties too."""
    text = " ".join(words)
    label, probability = model().classify(text)
    group = group_of(language := standard_code(label))
    if probability < SURE and (len(group) > 1 or language in _CODES.values()):
        probability = sum(share for other, share in model().rank(text) if standard_code(other) in group)
    return language, probability


def is_believable(language: str, words: np.ndarray) -> bool:
    """Whether the library is sure of most of the text that it takes for this language.

    It is of real text, even of lemmas or a bad scan. Made-up words, code, and a dialect or language that it does not
    know get the nearest language, with only now and then a high probability.
    """
    if language == NOT_A_LANGUAGE or len(words) < FEWEST_WORDS:
        return False
    windows = np.array_split(words, max(1, len(words) // WINDOW))
    answers = map(identify, windows[:: max(1, len(windows) // _WINDOWS_CHECKED)])
    return bool(np.mean([found in group_of(language) and probability >= SURE for found, probability in answers]) > 0.5)

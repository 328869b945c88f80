"""What needs a language's own library: Japanese segmentation, lemmas and tags."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from driftgraph.errors import InputError
from driftgraph.ingest.records import Annotation

_NAMES = {"english": "en", "german": "de", "french": "fr", "italian": "it", "spanish": "es", "latin": "la"}
_NAMES |= {"japanese": "ja", "jp": "ja", "dutch": "nl", "turkish": "tr"}
_TAGGER_MODELS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}
_UNSPACED_RUN = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff]{9,}")
_KANA = re.compile(r"[\u3041-\u30ff]")
_JAPANESE_SENTENCE = re.compile(r"[^。！？\n]{1,2000}[。！？」』）]*\n*|[。！？\n]+")


def language_code(language: str | None) -> str | None:
    if language is None:
        return None
    code = _NAMES.get(language.lower(), re.split(r"[-_]", language.lower())[0])
    if not re.fullmatch(r"[a-z]{2,3}", code):
        raise InputError(f"--language {language} is not understood. Give a code such as en, de, la or ja.")
    return code


def import_extra(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f'{purpose} needs the extra "{extra}". In the driftgraph folder, run: pip install ".[{extra}]"'
        ) from error


@cache
def _unidic() -> Any:
    fugashi, dictionary = (import_extra(name, "japanese", "Japanese text") for name in ("fugashi", "unidic_lite"))
    return fugashi.GenericTagger(f'-d "{dictionary.DICDIR}" -r "{dictionary.DICDIR}/mecabrc"')


@cache
def _lemma_and_tag(features: str) -> tuple[str, str]:
    fields = features.split(",")
    # UniDic tells homonyms apart after a hyphen, and reads names' lemmas in katakana.
    lemma = fields[7].partition("-")[0] if len(fields) > 7 and fields[1] != "固有名詞" else ""
    return lemma, f"{fields[0]}-{fields[1]}"


def segment_japanese(text: str) -> Annotation:
    tagger, annotation, pending = _unidic(), Annotation(), ""
    for sentence in _JAPANESE_SENTENCE.findall(text.replace("\0", " ")):
        for node in tagger(sentence):
            annotation.add(node.surface, *_lemma_and_tag(node.feature_raw), pending + node.white_space)
            pending = ""
        pending += sentence[len(sentence.rstrip(" \t\n")) :]
        annotation.end_sentence()
    return annotation


def segmented(text: str, language: str | None, place: str) -> str | Annotation:
    """Segment Japanese, refuse other text that has no spaces between words, and pass the rest through."""
    sample = text[:3000]
    if language == "ja":
        return segment_japanese(text)
    if sample.isascii() or sum(map(len, _UNSPACED_RUN.findall(sample))) < 0.4 * len(sample):
        return text
    if _KANA.search(text):
        import_extra("fugashi", "japanese", f"{place} is unsegmented Japanese, which")
        return segment_japanese(text)
    raise InputError(
        f'{place} has no spaces between its words. For Japanese, give --language ja (the extra "japanese"); '
        "for another language, segment the text first and give --input-format lines."
    )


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

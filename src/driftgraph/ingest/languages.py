"""What needs a language's own library: Japanese and Chinese segmentation."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from driftgraph.errors import InputError
from driftgraph.ingest.extras import import_extra
from driftgraph.ingest.records import Annotation, Document, Report

ALL = "all"  # as a language: leave no text aside
_NAMES = {"english": "en", "german": "de", "french": "fr", "italian": "it", "spanish": "es", "latin": "la"}
_NAMES |= {"japanese": "ja", "jp": "ja", "dutch": "nl", "turkish": "tr", "chinese": "zh", "cn": "zh"}
_CHINESE_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "vn": "NOUN", "an": "NOUN"}
_CHINESE_TAGS |= dict.fromkeys(("nr", "nrt", "nrfg", "ns", "nt", "nz"), "PROPN")
_IDEOGRAPHS = re.compile(r"[\u3041-\u30ff\u3400-\u9fff]+")
_SOUTHEAST_ASIAN = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+")
_MOST_UNSEGMENTED = 0.2
_SAMPLE, _LONG_SAMPLE = 1000, 10_000
_KANA = re.compile(r"[\u3041-\u30fa]")
_LEAST_KANA = 0.02  # Chinese may quote a Japanese word
_SENTENCE = re.compile(r"[^。！？\n]{1,2000}[。！？」』）]*\n*|[。！？\n]+")


def language_code(language: str | None) -> str | None:
    if language is None:
        return None
    code = _NAMES.get(language.lower(), re.split(r"[-_]", language.lower())[0])
    if not re.fullmatch(r"[a-z]{2,3}", code):
        raise InputError(f"--language {language} is not understood. Give a code such as en, de or la, or `all`.")
    return code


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
    for sentence in _SENTENCE.findall(text.replace("\0", " ")):
        for node in tagger(sentence):
            annotation.add(node.surface, *_lemma_and_tag(node.feature_raw), pending + node.white_space)
            pending = ""
        pending += sentence[len(sentence.rstrip(" \t\n")) :]
        annotation.end_sentence()
    return annotation


def segment_chinese(text: str) -> Annotation:
    jieba, annotation, pending = import_extra("rjieba", "chinese", "Chinese text"), Annotation(), ""
    for sentence in _SENTENCE.findall(text):
        for form, tag in jieba.tag(sentence):
            if form.isspace():
                pending += form
            else:
                annotation.add(form, "", _CHINESE_TAGS.get(tag) or _CHINESE_TAGS.get(tag[:1], "X"), pending)
                pending = ""
        annotation.end_sentence()
    return annotation


def _lacks_spaces(text: str) -> bool:
    """Whether a text is mostly in a script without spaces, with more of it between two spaces than any word has."""
    sample = text[:_SAMPLE]
    # These scripts take three bytes a character.
    if sample.isascii() or len(sample.encode(errors="replace")) < 1.6 * len(sample):
        return False
    for script, longest_word in ((_IDEOGRAPHS, 5), (_SOUTHEAST_ASIAN, 12)):
        letters = sum(map(len, script.findall(sample)))
        if letters >= 0.35 * len(sample) and letters > longest_word * (1 + sample.count(" ")):
            return True
    return False


def segmented(text: str, language: str | None, place: str) -> str | Annotation:
    """Segment Japanese and Chinese; refuse other text without spaces; pass the rest through."""
    if language == "ja":
        return segment_japanese(text)
    if language == "zh":
        return text if text.count(" ") > len(text) / 5 else segment_chinese(text)
    if not _lacks_spaces(text):
        return text
    if not _IDEOGRAPHS.search(text[:_SAMPLE]):
        raise InputError(f"{place} has no spaces between its words. Segment it first, and give --input-format lines.")
    if len(_KANA.findall(text[:_LONG_SAMPLE])) >= _LEAST_KANA * len(text[:_LONG_SAMPLE]):
        import_extra("fugashi", "japanese", f"{place} is unsegmented Japanese, which")
        return segment_japanese(text)
    import_extra("rjieba", "chinese", f"{place} is unsegmented Chinese, which")
    return segment_chinese(text)


def segmented_documents(documents: Iterable[Document], language: str | None, report: Report) -> Iterator[Document]:
    """Segment what needs it. The odd text that cannot be segmented is left out, and a corpus of them is refused."""
    refusal, refused, total = None, 0, 0
    for total, document in enumerate(documents, 1):
        record = document.record
        try:
            text = record.content
            if isinstance(text, str) and not record.tokenized and (language or not text.isascii()):
                record.content = segmented(text, language, document.source)
        except InputError as error:
            refusal, refused = refusal or error, refused + 1
            if language in ("ja", "zh") or refused > 100 + _MOST_UNSEGMENTED * total:
                raise refusal from None
            report.count("Texts in a script without spaces, left out", document.source)
        else:
            yield document
    if refusal and refused > max(total > 2, _MOST_UNSEGMENTED * total):
        raise refusal

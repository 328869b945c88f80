"""When two spellings are the same word, and how a word is shown."""

import re
import unicodedata

_PLAIN = str.maketrans("’ʼ´`‐‑¬⸗ꝛ", "''''----r", "\xad\u2060")
_LINE_BREAK = re.compile(r"[-\xad]?\s*\n\s*")
_OLD_UMLAUT = re.compile("(?<=[aou])\u0364")
_TURKIC = str.maketrans("Iİ", "ıi")


def lower_case(form: str, language: str | None = None) -> str:
    """A spelling as it is shown: composed, in lower case, with plain apostrophes, hyphens and s."""
    if not form.isascii():
        form = unicodedata.normalize("NFKC", form.translate(_PLAIN))
    if language in ("tr", "az"):
        form = form.translate(_TURKIC)
    form = form.lower()
    if not form.isascii():
        form = unicodedata.normalize("NFC", _OLD_UMLAUT.sub("\u0308", form).replace("i\u0307", "i"))
    if not form.isalnum():
        form = "_".join(_LINE_BREAK.sub("", form).replace("`", "'").split())
    return form


def word_key(shown: str) -> str:
    """What the spellings of one word share: co-operation and cooperation, daß and dass, U.S and U.S."""
    return shown.casefold().replace("-", "").rstrip(".")


def key_of(form: str, language: str | None = None) -> str:
    return word_key(lower_case(form, language))

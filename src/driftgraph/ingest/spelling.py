"""When two spellings are the same word, and how a word is shown."""

import re
import unicodedata

# Stands in a word for letters that its source has lost. Such a word is not counted.
LOST = "◌"
# The tatweel only stretches an Arabic word, and joiners and marks of direction only shape one.
_INVISIBLE = "\xad\u2060\u0640\u200d\u200e\u200f\ufeff"
_PLAIN = str.maketrans("’ʼ´`׳״‐‑¬⸗ꝛ", "'''''\"----r", _INVISIBLE)
_LINE_BREAK = re.compile(r"[-=]?\s*\n\s*")
_BROKEN = re.compile(r"[¬\xad]\s+")
# Vowel points that Arabic and Hebrew may write or not, and the letters that Persian and Arabic keyboards differ on.
_POINTS = [*range(0x64B, 0x653), 0x670, *range(0x591, 0x5BE), 0x5BF, 0x5C1, 0x5C2, 0x5C4, 0x5C5, 0x5C7, 0x200C]
_ALIKE = {ord("ک"): "ك", ord("ی"): "ي"} | dict.fromkeys(_POINTS)
_OLD_UMLAUT = re.compile("(?<=[aou])\u0364")
_TURKIC = str.maketrans("Iİ", "ıi")


def lower_case(form: str, language: str | None = None) -> str:
    """A spelling as it is shown: composed, in lower case, with plain apostrophes, hyphens and s."""
    if not form.isascii():
        form = unicodedata.normalize("NFKC", _BROKEN.sub("", form).translate(_PLAIN))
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


def has_outer_marks(shown: str) -> bool:
    """Whether it has dots or hyphens that its key lacks and that are no part of a word: "end.", "anti-", "in--to"."""
    is_abbreviation = "." in shown.rstrip(".") and not shown.endswith("..")
    return shown != shown.strip("-") or "--" in shown or (shown.endswith(".") and not is_abbreviation)


def variant_key(key: str) -> str:
    """What keys share that differ only in how they were typed. A corpus's commonest one stands for them all."""
    return key if key.isascii() else key.translate(_ALIKE) or key


def key_of(form: str, language: str | None = None) -> str:
    return word_key(lower_case(form, language))

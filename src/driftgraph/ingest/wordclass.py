"""Tags of the common tag sets (Universal, Penn, CLAWS, STTS, UniDic) -> a few word classes."""

import re
from functools import lru_cache

UNIVERSAL_TAGS = frozenset(
    ("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT", "SCONJ")
) | {"SYM", "VERB", "X"}
CLASSES = ("noun", "verb", "adjective", "name", "other")
_PATTERNS = {
    "name": r"propn|nnps?$|np|ne$|名詞-固有名詞",
    "other": r"num|neg|v[amhd]|名詞-数詞|名詞-助動詞語幹",
    "noun": r"n|subst|名詞",
    "verb": r"v|動詞",
    "adjective": r"adj|j|aj|形容詞|形状詞",
}


@lru_cache(maxsize=4096)
def word_class(tag: str) -> str:
    return next((name for name, pattern in _PATTERNS.items() if re.match(pattern, tag.lower())), "other")

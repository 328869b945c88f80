"""The names of months and weekdays in the languages of Unicode's locale data, through Babel."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

# English is looked up first, and the thousand other locales only when these few dozen do not know a name.
_COMMON = "de fr es it pt nl sv da no fi is pl cs sk hu ro hr sl ru uk bg sr el tr ca et lv lt ar he id de_AT"
WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e])*")


@dataclass
class _Names:
    """A name may stand for several months: "listopad" is November in Polish and October in Croatian."""

    full: dict[str, set[int]] = field(default_factory=dict)
    short: dict[str, set[int]] = field(default_factory=dict)
    weekdays: set[str] = field(default_factory=set)


def _plain(name: str) -> str:
    """The word that counts in "de març" or "Sept.", without the accents that people leave off."""
    word = max(WORD.findall(name.lower()), key=len, default="")
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))


def _is_telling(word: str) -> bool:
    """Two letters of an alphabet are more likely "de" or "am" than a month."""
    return len(word) > (2 if word < "\u0590" else 1)


@cache
def _names(tier: int) -> _Names:
    from babel import Locale, localedata  # slow to import, and needed only for dates in words

    everywhere = (code for code in localedata.locale_identifiers() if "_" not in code)
    names = _Names()
    for code in (["en", "en_GB"], _COMMON.split(), everywhere)[tier]:
        locale = Locale.parse(code)
        for context in ("format", "stand-alone"):
            for width, months in (("wide", names.full), ("abbreviated", names.short)):
                for number, name in locale.months[context][width].items():
                    if _is_telling(word := _plain(name)) and not re.search(r"\d", name):
                        months.setdefault(word, set()).add(number)
            names.weekdays.update(map(_plain, locale.days[context]["abbreviated"].values()))
    return names


def months_named(words: Sequence[str]) -> set[int]:
    """The months that these words of a date may name. Full names outrank short ones."""
    plain = [word for word in map(_plain, words) if _is_telling(word)]
    if not plain:
        return set()
    for tier in range(3):
        names = _names(tier)
        short = [word for word in plain if word in names.short]
        if len(short) > 1 and short[0] in names.weekdays:
            short = short[1:]
        if found := [names.full[word] for word in plain if word in names.full] or [names.short[w] for w in short]:
            return set().union(*found)
    return set()

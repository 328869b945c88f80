"""Dates in the names of files and folders. A number is a year only if the names around it bear that out."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePath

from driftgraph.ingest.dates.parsing import parse_date
from driftgraph.ingest.dates.spans import Date, Parsed

_PATTERNS = (
    r"\d{4}[-_.]\d\d[-_.]\d\d",
    r"\d\d?[-_.]\d\d?[-_.](?:1\d|20)\d\d",
    r"(?:1\d|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:\d{4}|\d{6})?",
    r"\d{1,4}[ _-]?bce?(?![a-z])",
    r"\d{4}[-_–]\d{4}",
    r"\d{3}0s(?![a-z])",
    r"\d{4}-(?:0[1-9]|1[0-2])",
    r"(?:1\d|20)\d\d",
    r"^-?\d{3,4}$",
)
_DATED = [re.compile(rf"(?<!\d)(?:{pattern})(?!\d)") for pattern in _PATTERNS]
_MORE_THAN_A_YEAR = re.compile(r"\d[-_.–]\d|\d{8}|0s|bc")
_DIGITS = re.compile(r"\d+")
# Numbers that say what they are: Project Gutenberg's, those of pages and scans, and those inside a hash.
_NO_YEAR = re.compile(
    r"(?<![a-z])(?:pg|p|ms)\d+|(?<![a-z])(?:id|nr|img|dsc|seq)[-_. ]?\d{1,4}(?![\d-])|^\d+-[08h]$"
    r"|(?<![a-z\d])(?=\d*[a-f])(?=(?:[a-f]*\d+[a-f]){2})[\da-f]{8,}(?![a-z\d])|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
)
_ONLY_A_LABEL = re.compile(r"(?:(?:year|date|decade|period|jahr|annee|y)[-_= ]?)?")
_MOST_OTHER_NUMBERS = 0.2


@dataclass(frozen=True, slots=True)
class _Found:
    """A date in a name. `slot` counts the numbers before it, and `whole` says that the name holds nothing else."""

    parsed: Parsed
    slot: int
    bare: bool
    whole: bool
    rival: Date | None = None

    @property
    def date(self) -> Date:
        return self.parsed.either


@dataclass(frozen=True, slots=True)
class NamedDate:
    """`rival` is another date in the path, which was passed over. If `is_unclear`, it may as well be the right one."""

    parsed: Parsed
    in_folder: bool
    rival: Date | None = None
    is_unclear: bool = False


@lru_cache(maxsize=4096)
def _dates_in(name: str) -> tuple[_Found, ...]:
    name = _NO_YEAR.sub(lambda found: _DIGITS.sub("0", found[0]), name.lower())
    if not re.search(r"\d{3}|\d[ _-]?bc", name):
        return ()
    found, latest, taken = [], dt.date.today().year + 1, 0
    patterns = _DATED if _MORE_THAN_A_YEAR.search(name) else _DATED[-2:]
    # A sort that keeps the order of equals prefers the longer pattern at the same place.
    for match in sorted((match for pattern in patterns for match in pattern.finditer(name)), key=re.Match.start):
        written = match[0][:8] if match[0].isdecimal() else re.sub(r"-(?=b)", "", match[0].replace("_", "-"))
        parsed = parse_date(written) if match.start() >= taken else None
        if not parsed or parsed.either.start > latest:
            continue
        if re.fullmatch(r"\d{4}_\d{4}", match[0]) and parsed.either.end - parsed.either.start > 100:
            continue  # a year and a serial number
        slot, taken = len(_DIGITS.findall(name, 0, match.start())), match.end()
        is_whole = bool(_ONLY_A_LABEL.fullmatch(name[: match.start()] + name[match.end() :]))
        found.append(_Found(parsed, slot, written.lstrip("-").isdecimal() and len(written) <= 5, is_whole))
    return tuple(found)


def date_in_name(name: str) -> Date | None:
    """The first date in a file or folder name, such as "fic_1893_7021" or "1850s"."""
    return next((found.date for found in _dates_in(name)), None)


def _shape(name: str) -> tuple[int, bool]:
    """What names share whose numbers play the same parts, whatever their words: "84_Frankenstein", "1342_Emma"."""
    return len(_DIGITS.findall(name)), name[:1].isdecimal()


def _are_years(numbers: set[str]) -> bool:
    """Whether the numbers that stand in one place of similar names are years, or else count something."""
    values, latest = sorted(map(int, numbers)), dt.date.today().year + 1
    early = [value for value in values if value < 1000]
    if early and len(early) > 2 and early[-1] - early[0] < 2 * len(early):
        return False  # 101, 102, 103
    others = [n for n in numbers if int(n) > latest or int(n) < 100 or (len(n) == 3 and n[0] == "0")]
    return len(others) <= _MOST_OTHER_NUMBERS * len(numbers) and not (len(values) > 5 and values[0] in (1000, 1001))


class _Names:
    """The names of files, or of folders, judged together."""

    def __init__(self, names: Iterable[str]) -> None:
        exact: dict[tuple[str, int], set[str]] = defaultdict(set)
        alike: dict[tuple[object, int], set[str]] = defaultdict(set)
        for name in names:
            pattern, shape = _DIGITS.sub("#", name), _shape(name)
            for slot, number in enumerate(_DIGITS.findall(name)):
                if len(number) <= 6:
                    exact[pattern, slot].add(number)
                    alike[shape, slot].add(number)
        # Names with the same words speak for themselves. One that stands alone goes by others that stand alone.
        for (pattern, slot), numbers in exact.items():
            if len(numbers) > 1:
                alike[_shape(pattern.replace("#", "0")), slot] -= numbers
        self._exact = {key: _are_years(numbers) for key, numbers in exact.items() if len(numbers) > 1}
        self._alike = {key: len(numbers) < 3 or _are_years(numbers) for key, numbers in alike.items()}

    def _is_year(self, name: str, found: _Found) -> bool:
        if found.date.start < 0:
            return True
        verdict = self._exact.get((_DIGITS.sub("#", name), found.slot))
        is_padded = found.whole and name.startswith("0" * max(1, len(name) - 2))
        return not is_padded and (self._alike.get((_shape(name), found.slot), True) if verdict is None else verdict)

    def date(self, name: str) -> _Found | None:
        """A full date outranks a bare year: "1984_review_1949-06-08"."""
        dates = [found for found in _dates_in(name) if not found.bare or self._is_year(name, found)]
        days = [found for found in dates if found.date.end - found.date.start < 0.01]
        # But a later full date is the day of a download: "speech_1950_2023-01-05".
        if days and days[0].date.start < dates[0].date.end:
            return days[0]
        years = [found for found in dates if found.bare and found.date != dates[0].date]
        if not (years and dates[0].bare):
            return dates[0] if dates else None
        best = next((found for found in years if f"({found.date.label})" in name), None)  # "1984 (1949)"
        return best or replace(dates[0], rival=years[0].date)

    def is_series(self, name: str, found: _Found) -> bool:
        """Whether other names differ from this one only in their numbers."""
        return (_DIGITS.sub("#", name), found.slot) in self._exact


def _folder_date(parts: tuple[str, ...], names: dict[tuple[str, ...], _Names]) -> _Found | None:
    """The date of the innermost dated folder, with the month and day of folders below it: 1903/11/01."""
    dated = [(at, found) for at, part in enumerate(parts) if (found := names[parts[:at]].date(part))]
    dated = [(at, found) for at, found in dated if not 0 <= found.date.start < 1000 or not found.bare] or dated
    if not dated:
        return None
    at, found = dated[-1]
    for depth in (2, 1) if parts[at].isdecimal() else ():
        below = parts[at + 1 : at + 1 + depth]
        is_calendar = len(below) == depth and all(re.fullmatch(r"0[1-9]|[1-3]\d", part) for part in below)
        parsed = parse_date("-".join([parts[at], *below])) if is_calendar else None
        if parsed and parsed.either.end - parsed.either.start < 1:
            return _Found(parsed._replace(otherwise=None), found.slot, bare=False, whole=True)
    return found


def _weigh(own: _Found | None, folder: _Found | None, folders_differ: bool, is_series: bool) -> NamedDate | None:
    if own and folder and own.bare and 0 <= own.date.start < 1000:
        own = None  # 2001/350.txt
    if not (own and folder):
        found = own or folder
        return NamedDate(found.parsed, in_folder=not own, rival=found.rival) if found else None
    inner, outer = own.date, folder.date
    if inner.start < outer.end and outer.start < inner.end:
        is_finer = outer.end - outer.start < inner.end - inner.start
        return NamedDate((folder if is_finer else own).parsed, in_folder=is_finer)
    # A folder that is only a date, beside others like it, was made to say when. "corpus_2019" was not.
    is_later = inner.start > outer.end + 1
    if folder.whole and folders_differ and (own.bare or is_later):
        return NamedDate(folder.parsed, in_folder=True, rival=inner)
    if folders_differ and own.bare and is_series and abs(inner.start - outer.start) > 10:
        return NamedDate(own.parsed, in_folder=False, rival=outer, is_unclear=True)  # batch_1995/doc_1777
    return NamedDate(own.parsed, in_folder=False, rival=own.rival)


def dates_of_paths(paths: Sequence[PurePath]) -> list[NamedDate | None]:
    """The date that each file's name or folders give it."""
    stems = [
        path.stem if path.suffix[1:].isalnum() and not path.suffix[1:].isdecimal() else path.name for path in paths
    ]
    parents = [path.parts[:-1] for path in paths]
    distinct = set(parents)
    children = defaultdict(set)
    for parts in distinct:
        for at, part in enumerate(parts):
            children[parts[:at]].add(part)
    folder_names = {parent: _Names(names) for parent, names in children.items()}
    folders = {parts: _folder_date(parts, folder_names) for parts in distinct}
    differ = len({found.date for found in folders.values() if found}) > 1
    file_names = _Names(set(stems))
    owns = [file_names.date(stem) for stem in stems]
    return [
        _weigh(own, folders[parts], differ, bool(own and folders[parts] and file_names.is_series(stem, own)))
        for own, stem, parts in zip(owns, stems, parents, strict=True)
    ]

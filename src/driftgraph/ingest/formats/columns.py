"""Which columns hold the text and the date. A name only proposes a column; its values have to bear that out."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from driftgraph.errors import InputError
from driftgraph.ingest.dates import Date, parse_date
from driftgraph.ingest.formats import table
from driftgraph.ingest.formats.table import cell_text, find_columns, plain_name

Sample = Sequence[Mapping[str, Any]]

# Objects inside a post that are about something else: their `created_at` or `text` is not the post's.
_FOREIGN = re.compile(
    "user|author|account|owner|creator|profile|sender|speaker|person|member|birth|death|retweet|quote|reblog|repl"
    "|parent|media|embed|preview|thumbnail|attach|place|subreddit|channel|count|entit|card|link|journal|crawl"
)
_WHOLE_TEXTS = ("extended_tweet.full_text", "note_tweet.text")  # beside a `text` that is cut short
_ALSO_LABELS = ("document", "article", "body", "speech", "comment", "message", "sentence", "transcript")
_UNKNOWN = ("0", "-1", "-9", "-99", "-999", "-9999", "999")
_OTHER_DATES = re.compile("birth|born|death|died|updat|modif|load|retriev|access|scrap|crawl|collect|export")
_AGREEING = 0.8


class Nested(str):
    """The name of a field inside an object, such as "meta.year"."""

    __slots__ = ()

    @property
    def leaf(self) -> str:
        return self.rpartition(".")[2]


def _named(names: Iterable[Any], given: str | None, usual: Sequence[str]) -> tuple[list[Any], list[Any]]:
    """The columns with a wanted name, and the nested fields with one, the least deep first."""
    names = list(names)
    nested = [name for name in names if isinstance(name, Nested)]
    own = find_columns(names if given or not nested else (n for n in names if not isinstance(n, Nested)), given, usual)
    inner = [name for name in nested if not _FOREIGN.search(name.rpartition(".")[0].lower())]
    leaves = find_columns({name.leaf for name in inner}, given, usual)
    inner = sorted((name for leaf in leaves for name in inner if name.leaf == leaf), key=lambda name: name.count("."))
    return own, inner


def text_of(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if not isinstance(cell, list | tuple):
        return cell_text(cell)
    parts = [cell_text(part.get("text") if isinstance(part, dict) else part) for part in cell]
    is_tokens = not any(" " in part for part in parts) and all(len(part) < 40 for part in parts)
    return (" " if is_tokens else "\n\n").join(parts)


def words_a_row(sample: Sample, column: Any) -> float:
    """About how many words a filled cell has. Scripts without spaces count a word for every six bytes."""
    cells = [text[:2000] for row in sample if (text := text_of(row.get(column)).strip())]
    words = (1 + max(text.count(" "), (len(text.encode(errors="ignore")) - len(text)) // 6) for text in cells)
    return sum(words) / len(cells) if cells else 0


def missing_column(name: str, what: str, given: str | None, columns: Iterable[Any]) -> str:
    shown = ", ".join(repr(str(column)[:30]) for column in islice(columns, 20))
    wanted = f"column {given!r}" if given else f"{what} column with a usual name"
    return f"{name} has no {wanted}. It has: {shown}. Name the right one with --{what}-column."


def text_columns(name: str, names: Sequence[Any], sample: Sample, given: str | None) -> list[Any]:
    """The column with the texts, and after it those for rows that lack it altogether."""
    own, inner = _named(names, given, table.TEXT_NAMES)
    whole = [column for column in _WHOLE_TEXTS if column in names and not given]
    found = own or inner[:1]
    if given or not found:
        return found
    is_plain = plain_name(found[0]) in ("text", "fulltext")
    if is_plain and len(found) == 1:
        return [*whole, *found]
    words = {column: words_a_row(sample, column) for column in found}
    least = 1e-9 if is_plain else max(words.values()) / 4
    best = next((column for column in found if words[column] >= least), found[0])
    if plain_name(best) not in ("text", "fulltext") and words[best] <= 3 and len(sample) > 1:
        longest = max(names, key=lambda column: words_a_row(sample, column))
        if words_a_row(sample, longest) >= max(5, 2 * words[best]):
            raise InputError(
                f"{name}: the column {best!r} has a usual name for texts, but holds next to nothing, and {longest!r} "
                "holds more. Name the right one with --text-column."
            )
        if words[best] <= 2 and plain_name(best) in _ALSO_LABELS:
            return []
    return [*whole, best, *(column for column in found if column != best)]


def _date(cell: Any) -> Date | None:
    parsed = None if cell is None or str(cell) in _UNKNOWN else parse_date(cell)
    return parsed.either if parsed else None


def _are_close(one: Date, other: Date) -> bool:
    """A parliament's year may run into the next, so a year's difference is no disagreement."""
    return one.start < other.end + 1 and other.start < one.end + 1


@dataclass(frozen=True)
class DateColumns:
    """A row's date is the first of `columns` that has one, made exact by `finer` or `parts` where they fit it."""

    columns: tuple[Any, ...] = ()
    finer: Any = None
    parts: tuple[Any, ...] = ()

    def __str__(self) -> str:
        names = " or else ".join(map(repr, self.columns))
        exact = [self.finer] if self.finer else self.parts
        return f"{names} with {' and '.join(map(repr, exact))}" if exact else names

    def of(self, row: Mapping[str, Any]) -> tuple[Any, Any]:
        """The column that dates this row, and the date as it is written. A blank row gives None and ""."""
        if len(self.columns) == 1 and not self.parts and isinstance(only := row.get(self.columns[0]), str):
            return self.columns[0], only
        filled = [column for column in self.columns if cell_text(row.get(column))]
        if not filled:
            return None, ""
        column = next((each for each in filled if _date(row[each])), filled[0]) if filled[1:] else filled[0]
        written = row[column]
        if self.finer and (exact := _date(row.get(self.finer))):
            rough = _date(written)
            if not rough or (rough.start <= exact.start < exact.end <= rough.end and rough != exact):
                return self.finer, row[self.finer]
        for count in range(len(self.parts), 0, -1) if column == self.columns[0] else ():
            year, *rest = cells = [cell_text(row.get(each)) for each in (column, *self.parts[:count])]
            joined = "-".join(cells) if rest[0].isdecimal() else " ".join(reversed(cells))
            if all(rest) and (exact := _date(joined)) and exact.end - exact.start < 1 and year in exact.label:
                return column, exact.label
        return column, written if isinstance(written, str) else cell_text(written)


def _agreement(sample: Sample, one: Any, other: Any) -> float:
    pairs = [(first, second) for row in sample if (first := _date(row.get(one))) and (second := _date(row.get(other)))]
    return sum(_are_close(*pair) for pair in pairs) / len(pairs) if pairs else 1


def _parts(names: Sequence[Any], sample: Sample) -> tuple[Any, ...]:
    """The columns of the month and the day. The day's may be called `date`."""
    months = find_columns(names, None, ("month", "monat", "mois", "mes", "maand", "月"))[:1]
    days = [
        column
        for column in find_columns(names, None, ("day", "tag", "jour", "dag", "日", "date"))
        if all(re.fullmatch(r"[0-3]?\d|", cell_text(row.get(column))) for row in sample)
    ]
    return (*months, *days[:1]) if months else ()


def date_columns(name: str, names: Sequence[Any], sample: Sample, given: str | None, ask: bool = True) -> DateColumns:
    """Choose the date columns. One that disagrees with the best is not used, or if it is as good, is asked about."""
    own, inner = _named(names, given, table.DATE_NAMES)
    if given:
        return DateColumns(tuple(own or inner[:1]))
    parts = _parts(names, sample) if find_columns(own, None, table.YEAR_NAMES) else ()
    found = [column for column in own or inner if column not in parts]
    if len(found) > 1:
        found.sort(key=lambda column: not any(_date(row.get(column)) for row in sample))
    if not found:
        return DateColumns()
    best, kept, finer = found[0], [found[0]], None
    for column in found[1:]:
        plain = plain_name(column.leaf if isinstance(column, Nested) else column)
        if _agreement(sample, best, column) >= _AGREEING:
            if plain not in table.VAGUE_DATE_NAMES or any(_date(row.get(column)) for row in sample):
                kept.append(column)
            finer = finer or (column if plain in table.STORING_NAMES else None)
        elif ask and plain in table.OWN_DATE_NAMES:
            raise InputError(
                f"{name} has dates in {best!r} and in {column!r}, and they disagree. "
                "Name the one that says when the texts were written with --date-column."
            )
    return DateColumns(tuple(kept), finer, parts if plain_name(best) in table.YEAR_NAMES else ())


def contradicting_column(names: Sequence[Any], sample: Sample, named: Date) -> Any:
    """A column of dates with an unusual name that lie far from the date in the file's name: export_2023.csv."""
    for column in names:
        plain = plain_name(column)
        if re.search("date|year|time|datum|jahr", plain) and not (_OTHER_DATES.search(plain) or _FOREIGN.search(plain)):
            dates = [date for row in sample if (date := _date(row.get(column))) and date.start >= 1000]
            if 2 * sum(not _are_close(date, named) for date in dates) > len(sample):
                return column
    return None


def date_among(fields: Mapping[str, Any], given: str | None) -> tuple[Any, Any]:
    """The attribute that dates a document, and its value; or None and ""."""
    found = find_columns(fields, given, table.DATE_NAMES)
    chosen = date_columns("", list(fields), [fields], given, ask=False) if found[1:] else DateColumns(tuple(found))
    return chosen.of(fields)

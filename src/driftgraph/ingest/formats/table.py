"""What every table has in common: the names of its columns, its cells and its header."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from driftgraph.errors import InputError

# In order of preference, as `plain_name` writes them.
_TEXT_KINDS = ("speech", "article", "body", "tweet", "post", "comment", "review", "document", "doc", "main", "ocr")
TEXT_NAMES = (
    *("fulltext", "text", "content", "body", "selftext", "plaintext", "rawcontent", "rawtext", "textcontent"),
    *(kind + ending for kind in _TEXT_KINDS for ending in ("text", "content", "body")),
    *("speech", "transcript", "article", "tweet", "message", "sentence", "texts", "contents", "document", "comment"),
    *("abstract", "texte", "texto", "tekst", "testo", "inhalt", "текст", "本文"),
)
_DATED_THINGS: tuple[str, ...] = (
    "publication",
    "pub",
    "publish",
    "published",
    "webpublication",
    "speech",
    "article",
    "document",
)
_DATED_THINGS += ("doc", "post", "tweet", "issue", "release", "sitting", "session", "debate", "letter", "review")
YEAR_NAMES = ("year", "jahr", "année", "annee", "año", "anno", "ano", "jaar", "år", "rok", "год", "年")
# The first are a text's own date. A database may have set the second when it stored the text. The last are vague.
OWN_DATE_NAMES = (
    *("date", "published", "publishedat", "datepublished", *(thing + "date" for thing in _DATED_THINGS)),
    *("dateofpublication", "datum", "fecha", "дата", "日付", *YEAR_NAMES),
    *(*(thing + "year" for thing in _DATED_THINGS), "yearpublished", "yearofpublication"),
)
STORING_NAMES = ("datecreated", "createdat", "created", "createdutc", "createdtime", "timestamp", "datetime")
VAGUE_DATE_NAMES = ("decade", "period", "when", "time")
DATE_NAMES = (*OWN_DATE_NAMES, *STORING_NAMES, *VAGUE_DATE_NAMES)
HEADER_ROWS = 30

Row = tuple[str, Mapping[str, Any]]


@lru_cache(maxsize=4096)
def plain_name(name: object) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", str(name))).casefold()


@lru_cache(maxsize=64)
def _ranks(usual: tuple[str, ...]) -> dict[str, int]:
    return {name: rank for rank, name in reversed(list(enumerate(usual)))}


def find_columns(names: Iterable[Any], given: str | None, usual: Sequence[str]) -> list[Any]:
    """The columns that match the user's name or else the usual ones, best first."""
    ranks = {plain_name(given): 0} if given else _ranks(tuple(usual))
    found: dict[int, Any] = {}
    for name in names:
        rank = ranks.get(plain_name(name))
        if rank is not None and (rank not in found or name == given):
            found[rank] = name
    return [found[rank] for rank in sorted(found)]


def cell_text(value: object) -> str:
    """A cell as the same string from every format: 1990.0 is "1990" and a missing value is ""."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    if isinstance(value, list | tuple):
        return "; ".join(cell_text(each) for each in value if not isinstance(each, dict | list))
    if value is None or (text := str(value)) in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return value.date().isoformat()
    return text


def _titles(row: Sequence[Any]) -> list[str] | None:
    """A row's filled cells, if they could be the titles of columns: none is a sentence, and the first is no number."""
    filled = [text for cell in row if (text := cell_text(cell))]
    numbers = sum(not any(map(str.isalpha, text)) for text in filled)
    is_prose = any(len(text) > 200 or "\t" in text for text in filled)
    return None if is_prose or 2 * numbers >= len(filled) + (len(filled) > 4) else filled


def header_row(rows: Sequence[Sequence[Any]], given: str | None, usual: Sequence[str]) -> int | None:
    """The row that names a wanted column. Titles and notes may stand above it, but not a full row of other titles."""
    widest, lone = 0, None
    for at, row in enumerate(rows):
        titles = _titles(row) or []
        if find_columns(titles, given, usual):
            if len(titles) == 1:
                lone = at if lone is None and widest < 2 else lone
            elif (
                (len(titles) > widest and (lone is None or titles[-1][-1].isalnum()))
                or given
                or find_columns(titles, None, DATE_NAMES)
            ):
                return at
        if not (titles and titles[0].endswith(":")):  # "Exported by:", "Source:"
            widest = max(widest, len(titles))
    return lone


def _unique_titles(row: Sequence[Any]) -> list[str]:
    header: dict[str, None] = {}
    for index, cell in enumerate(row, 1):
        title = cell_text(cell) or f"column {index}"
        header[f"{title} {index}" if title in header else title] = None
    return list(header)


def named_rows(
    name: str, numbered: Iterator[tuple[str, Sequence[Any]]], given: str | None, usual: Sequence[str]
) -> Iterator[Row]:
    """Rows of cells -> rows keyed by the header. If no row names a wanted column, the first full one is the header."""
    filled = ((place, row) for place, row in numbered if any(map(cell_text, row)))
    head = list(islice(filled, HEADER_ROWS))
    if not head:
        return
    at = header_row([row for _, row in head], given, usual)
    if at is None:
        widths = [sum(map(bool, map(cell_text, row))) for _, row in head]
        at = next(at for at, width in enumerate(widths) if width > 1 or max(widths) == 1)
    titles, body = list(head[at][1]), head[at + 1 :]
    # R writes a name before each row, and no title above those.
    if len(body) > 1 and all(len(row) == len(titles) + 1 and str(row[0]).isdecimal() for _, row in body):
        is_numbered = [row[0] for _, row in body[:2]] == ["1", "2"]
        titles = ["row", *titles] if is_numbered and cell_text(body[0][1][-1]) else titles
    header = _unique_titles(titles)
    blanks = [None] * len(header)
    for place, row in chain(body, filled):
        if len(row) > len(header) and any(map(cell_text, row[len(header) :])):
            raise InputError(
                f"{name}, {place} has {len(row)} cells, but the header has {len(header)}. "
                "Put quotation marks around any text that contains the separator."
            )
        if row[0] != titles[0] or list(row) != titles:  # files that were joined repeat their header
            yield place, dict(zip(header, chain(row, blanks), strict=False))

"""Data frames and other Python objects, and the tables of Stata, SPSS and R, which libraries read into frames."""

import datetime as dt
import io
import struct
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from driftgraph.errors import InputError
from driftgraph.ingest.archives import decompressor_of
from driftgraph.ingest.dates.numbers import UNIX_ORIGIN
from driftgraph.ingest.extras import import_extra
from driftgraph.ingest.formats import rows, table
from driftgraph.ingest.records import Report
from driftgraph.ingest.refusals import DamagedError, NotTextsError
from driftgraph.ingest.sources import Source


def object_rows(given: Any) -> Iterator[table.Row]:
    """The rows of a data frame, or of an iterable of mappings or of (date, text) pairs."""
    if hasattr(given, "itertuples"):
        frame = given.reset_index(allow_duplicates=True) if any(given.index.names) else given
        given = (dict(zip(frame.columns, row, strict=True)) for row in frame.itertuples(index=False, name=None))
    for number, item in enumerate(given, 1):
        if isinstance(item, tuple | list) and len(item) == 2:
            item = {"date": item[0], "text": item[1]}
        if not isinstance(item, Mapping):
            raise InputError(f"Item {number} of the texts is a {type(item).__name__}. Give dicts or (date, text).")
        fields = rows.flat(item)
        yield f"row {number}", {name: c.tolist() if isinstance(c, np.ndarray) else c for name, c in fields.items()}


def _stata(source: Source, data: bytes) -> list[pd.DataFrame]:
    return [pd.read_stata(io.BytesIO(data))]


def _spss(source: Source, data: bytes) -> list[pd.DataFrame]:
    pyreadstat = import_extra("pyreadstat", "statistics", f"{source.name} is an SPSS file, which")
    if data.startswith(b"$FL3"):  # compressed: the file's last entry has the place and size of its last block
        offset, _, size, _ = struct.unpack("<qqii", data[-24:])
        source.allowance.claim((source.name, "rows"), offset + size)
    return [pyreadstat.read_sav(io.BytesIO(data), apply_value_formats=True, encoding=source.given_encoding)[0]]


def _r_dates(seconds_a_unit: int) -> Any:
    """R counts its `Date` in days and its `POSIXct` in seconds, and `rdata` leaves both as numbers."""

    def convert(numbers: np.ndarray, attributes: object) -> np.ndarray:
        days: np.ndarray = np.ma.filled(np.ma.asarray(numbers, float), np.nan) * seconds_a_unit // 86_400
        return np.array([str(UNIX_ORIGIN + dt.timedelta(day)) if np.isfinite(day) else None for day in days], object)

    return convert


def _r(source: Source, data: bytes) -> list[pd.DataFrame]:
    rdata = import_extra("rdata", "statistics", f"{source.name} is an R file, which")
    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": _r_dates(86_400), "POSIXct": _r_dates(1)}
    while decompress := decompressor_of(data):  # `rdata` would do this without a limit
        data = source.allowance.reading((source.name, len(data)), decompress(io.BytesIO(data))).read()
    parsed = rdata.parser.parse_data(data, extension=".rds" if source.suffix == ".rds" else ".rda")
    found = rdata.conversion.convert(parsed, classes, default_encoding=source.given_encoding or "utf-8")
    return [each for each in (found.values() if isinstance(found, dict) else [found]) if isinstance(each, pd.DataFrame)]


def _frames(source: Source) -> list[pd.DataFrame]:
    data = source.whole()
    is_r = source.suffix in (".rds", ".rda", ".rdata") or data.startswith((b"\x1f\x8b", b"RD", b"X\n"))
    program, read = ("SPSS", _spss) if data.startswith(b"$FL") else ("R", _r) if is_r else ("Stata", _stata)
    try:
        with warnings.catch_warnings(action="ignore"):
            frames = read(source, data)
    except InputError:
        raise
    except Exception as error:  # these libraries name no errors of their own
        raise DamagedError(
            f"{source.name} cannot be read as a table of {program} ({error}). Save it as CSV."
        ) from error
    if not frames:
        raise NotTextsError(f"{source.name} holds no data frame. Save one with a text and a date in each row.")
    return frames


def tables(source: Source, given: str | None, usual: Sequence[str], report: Report) -> Iterator[Iterator[table.Row]]:
    frames = _frames(source)
    wanted = [each for each in frames if table.find_columns(each, given, usual)] or frames[:1]
    if others := len(frames) - len(wanted):
        report.count("Data frames without a text column, left out", source.name, others)
    return map(object_rows, wanted)

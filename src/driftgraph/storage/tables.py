"""Writing tables so that a user's text stays text in a spreadsheet."""

import re
from pathlib import Path

import pandas as pd

from driftgraph.errors import InputError
from driftgraph.jsontext import to_json

TABLE_FORMATS = ("csv", "parquet", "xlsx")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_XLSX_ROWS = 1_048_575


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    """Lists and mappings in cells become JSON."""
    table = table.copy()
    for at, dtype in enumerate(table.dtypes):
        if dtype == "object":
            cells = [to_json(cell) if isinstance(cell, list | dict) else cell for cell in table.iloc[:, at]]
            table.isetitem(at, pd.array(cells, object))
    return table


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def csv_text(table: pd.DataFrame) -> str:
    """CSV in which an apostrophe precedes any text that a spreadsheet would take for a formula."""
    table = _flat(table).rename(columns=_inert)
    for at, dtype in enumerate(table.dtypes):
        if dtype in ("object", "str"):
            table.isetitem(at, pd.array(list(map(_inert, table.iloc[:, at])), object))
    return table.to_csv(index=False, lineterminator="\n")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write CSV, Parquet or xlsx, by the suffix of `path`."""
    kind = path.suffix.lower()[1:]
    if kind == "csv":  # without the byte-order mark, Excel garbles every accent
        path.write_text(csv_text(table), encoding="utf-8-sig", newline="")
    elif kind == "parquet":
        table.to_parquet(path, index=False)
    elif kind == "xlsx":
        if len(table) > _XLSX_ROWS:
            raise InputError(f"{path} would have {len(table):,} rows, more than Excel holds. Write CSV or Parquet.")
        options = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}
        with pd.ExcelWriter(path, engine="xlsxwriter", engine_kwargs=options) as book:
            sheet = book.book.add_worksheet("Sheet1")
            # XlsxWriter takes "{=...}" for a formula whatever its options say.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None)
            _flat(table).to_excel(book, sheet_name="Sheet1", index=False, freeze_panes=(1, 0))
    else:
        raise InputError(f"{path} is of no known table format. End its name in .csv, .parquet or .xlsx.")

"""Writing tables so that a user's text stays text in a spreadsheet."""

import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

from driftgraph.errors import InputError
from driftgraph.jsontext import to_json

TABLE_FORMATS = ("csv", "parquet", "xlsx")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
XLSX_ROWS = 1_048_575
_CREATED = datetime(2000, 1, 1)  # so that the same tables give the same file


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


def csv_text(rows: Any) -> str:
    """CSV in which an apostrophe precedes any text that a spreadsheet would take for a formula."""
    table = _flat(pd.DataFrame(rows)).rename(columns=_inert)
    for at, dtype in enumerate(table.dtypes):
        if dtype in ("object", "str"):
            table.isetitem(at, pd.array(list(map(_inert, table.iloc[:, at])), object))
    return table.to_csv(index=False, lineterminator="\n")


def write_workbook(sheets: Mapping[str, pd.DataFrame], path: Path) -> None:
    from xlsxwriter import Workbook  # which a command that prints CSV need not wait for

    if (rows := max(map(len, sheets.values()))) > XLSX_ROWS:
        raise InputError(f"{path.name} would have {rows:,} rows, more than Excel holds. Write CSV or Parquet.")
    with Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        book.set_properties({"created": _CREATED})
        heading = book.add_format({"bold": True})
        for name, table in sheets.items():
            sheet, flat = book.add_worksheet(name), _flat(table).astype(object)
            # Left to itself, XlsxWriter takes some texts for formulas or links.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None)
            sheet.freeze_panes(1, 0)
            sheet.write_row(0, 0, list(map(str, table.columns)), heading)
            for number, cells in enumerate(flat.where(flat.notna(), None).to_numpy().tolist(), 1):
                sheet.write_row(number, 0, cells)


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write CSV, Parquet or xlsx, by the suffix of `path`."""
    kind = path.suffix.lower()[1:]
    if kind == "csv":  # without the byte-order mark, Excel garbles every accent
        path.write_text(csv_text(table), encoding="utf-8-sig", newline="")
    elif kind == "parquet":
        table.to_parquet(path, index=False)
    elif kind == "xlsx":
        write_workbook({"Sheet1": table}, path)
    else:
        raise InputError(f"{path} is of no known table format. End its name in .csv, .parquet or .xlsx.")

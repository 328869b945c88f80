"""One module a format. Each has `read`, which yields records, or else `tables`, which yields each table's rows.

To add a format, write its module and name it here.
"""

from typing import NamedTuple


class Format(NamedTuple):
    module: str
    suffixes: tuple[str, ...]
    is_table: bool = False


# Of two files that differ only in their suffix, the one whose format stands first here is read.
FORMATS = {
    "csv": Format("delimited", (".csv", ".tsv", ".tab", ".psv"), is_table=True),
    "xlsx": Format("spreadsheet", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), is_table=True),
    "parquet": Format("parquet", (".parquet", ".pq"), is_table=True),
    "json": Format("json", (".json", ".jsonl", ".ndjson"), is_table=True),
    "stata": Format("frames", (".dta",), is_table=True),
    "spss": Format("frames", (".sav", ".zsav"), is_table=True),
    "r": Format("frames", (".rds", ".rda", ".rdata"), is_table=True),
    "conllu": Format("conllu", (".conllu", ".conllup", ".cupt")),
    "vertical": Format("vertical", (".vert", ".vrt")),
    "tokens": Format("tokens", (".wlp",)),
    "tei": Format("tei", (".xml", ".tei")),
    "text": Format("text", (".txt", ".text", ".md", "")),
    "lines": Format("text", ()),
    "alto": Format("alto", (".alto",)),
    "docx": Format("office", (".docx",)),
    "epub": Format("html", (".epub",)),
    "html": Format("html", (".html", ".htm", ".xhtml")),
    "rtf": Format("office", (".rtf",)),
    "pdf": Format("office", (".pdf",)),
}

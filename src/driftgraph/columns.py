"""How a result is declared: a TypedDict whose fields each carry a sentence.

The columns and types of its table, its OpenAPI schema, the codebook and the glossary all come from that.
"""

from dataclasses import dataclass
from functools import cache
from types import NoneType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import pandas as pd
from typing_extensions import TypedDict

_DTYPES: dict[object, str] = {float: "float64", str: "str", int: "int64", bool: "bool"}
_DTYPES_WITH_GAPS: dict[object, str] = _DTYPES | {int: "Int64", bool: "boolean"}


@dataclass(frozen=True)
class About:
    """What a field means, as in `score: Annotated[float, About("How far it moved.")]`.

    A `year` column is shown in whole numbers unless the study has periods within years.
    """

    sentence: str
    year: bool = False

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return {**handler(schema), "description": self.sentence}


class OfWord(TypedDict):
    word: Annotated[str, About("The word.")]


@dataclass(frozen=True)
class Column:
    name: str
    dtype: str
    about: About


@cache
def columns_of(row: type) -> tuple[Column, ...]:
    columns = []
    for name, hint in get_type_hints(row, include_extras=True).items():
        assert get_origin(hint) is Annotated, f"{row.__name__}.{name} needs an About"
        kind, about = get_args(hint)[:2]
        may_lack = NoneType in get_args(kind)
        kind = get_args(kind)[0] if may_lack else kind
        columns.append(Column(name, (_DTYPES_WITH_GAPS if may_lack else _DTYPES).get(kind, "object"), about))
    return tuple(columns)


def names_of(row: type) -> list[str]:
    return [column.name for column in columns_of(row)]


def sentences_of(row: type) -> dict[str, str]:
    return {column.name: column.about.sentence for column in columns_of(row)}


def as_table(row: type, rows: Any) -> pd.DataFrame:
    """Exactly the declared columns, in their order and types. One that an older study lacks is empty."""
    table = pd.DataFrame(rows).reindex(columns=names_of(row)).reset_index(drop=True)
    table = table.astype({column.name: column.dtype for column in columns_of(row)})
    years = (column.name for column in columns_of(row) if column.about.year)
    return table.astype({name: "Int64" for name in years if not (table[name].dropna() % 1).any()})


def records(table: pd.DataFrame) -> list[Any]:
    """The rows as dicts, with None for whatever is missing."""
    return table.astype(object).where(table.notna(), None).to_dict("records")

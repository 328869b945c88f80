"""How inputs are read and turned into words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """The settings that decide the corpus. docs/inputs.md describes each."""

    language: str | None = None
    where: tuple[str, ...] = ()
    input_format: str | None = None
    encoding: str | None = None
    text_column: str | None = None
    date_column: str | None = None
    date_order: str | None = None
    dates: tuple[str, ...] = ()
    metadata: str | None = None
    columns: str | None = None
    lemmatize: bool = False
    pos: bool = False
    spelling: str | None = None
    terms: str | None = None

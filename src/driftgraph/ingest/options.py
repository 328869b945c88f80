"""How inputs are read and turned into words. docs/inputs.md describes each setting."""

from dataclasses import dataclass

from driftgraph.declare import setting


@dataclass(frozen=True)
class Parsing:
    """What decides the texts, dates and fields that an input holds."""

    text_column: str | None = setting(None, "The column with the texts, if it has no usual name.", "NAME")
    date_column: str | None = setting(None, "The column with the dates, if it has no usual name.", "NAME")
    date_order: str | None = setting(None, "How to read 01/02/2024.", choices=("dmy", "mdy"))
    date_origin: str | None = setting(
        None, "The day from which dates count, if they are day numbers: excel, r, stata or YYYY-MM-DD.", "DATE"
    )
    all_dates: bool = setting(False, "Keep a few texts whose dates lie far from all the others.")
    dates: tuple[str, ...] = setting(
        (), "The date of a whole input; once for each.", "DATE", form="repeated", spelled="--date"
    )
    metadata: str | None = setting(None, "A table with each text's date and other fields.", "TABLE", form="file")
    key_column: str | None = setting(
        None, "The column that links --metadata to the texts; TEXTS=TABLE if it has two names. [default: found]", "NAME"
    )
    input_format: str | None = setting(None, "Such as csv, json, text, lines or tei. [default: by the file]", "NAME")
    columns: str | None = setting(None, "For a token a line, as in form=1,lemma=2,pos=3.", "ROLE=N,...")
    encoding: str | None = setting(None, "Such as latin-2 or euc-jp. [default: detected]", "NAME")


@dataclass(frozen=True)
class Wording:
    """What decides the words that a text holds."""

    language: str | None = setting(
        None,
        "The language to study, such as en or la, or `all` to keep every one. [default: the main one]",
        "CODE",
    )
    lemmatize: bool = setting(False, "Supply lemmas where the input has none.")
    pos: bool = setting(False, "Supply word classes where the input has none.")
    spelling: str | None = setting(None, "Variants and their standard spellings.", "TABLE", form="file")
    terms: str | None = setting(None, "Multiword terms, one a line, that count as one word.", "FILE", form="file")


@dataclass(frozen=True)
class Subset:
    where: tuple[str, ...] = setting(
        (),
        "Keep only these texts, as in genre=poetry or year=1995-2000, or `none` for all. May be repeated.",
        "FIELD=VALUE",
        form="repeated",
        reset="none",
    )


@dataclass(frozen=True)
class Reading(Subset, Wording, Parsing):
    """All that decides the corpus."""

"""Everything that a user can choose when building a study, in groups by what it decides.

A stage takes whole groups, so a setting added to a group reaches that stage's name with no further step.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self, TypeVar

from driftgraph.declare import declared, setting
from driftgraph.errors import InputError
from driftgraph.ingest.options import Reading
from driftgraph.ingest.wordclass import CLASSES

Group = TypeVar("Group")
PAPER_RECIPE = {"model": "cbow", "min_count": 100, "pooled_start": False, "epochs": 5}
SHARED_IF_ASKED = ("groups", "where", "exclusions")  # what `share` leaves out by default
MOST_REGRESSORS = 400


@dataclass(frozen=True)
class Dating:
    period: str | None = setting(
        None, "month, quarter, year, decade, century, N years, or none. [default: chosen]", "LENGTH"
    )
    breaks: tuple[str, ...] = setting((), "Years that each start a new period.", "YEAR,...", form="list")


@dataclass(frozen=True)
class Selection:
    """Which words are studied."""

    min_count: int = setting(20, "Uses that a word needs in a period.", limits=(1, 10**9))
    classes: tuple[str, ...] = setting(
        (), f"Study only these: {', '.join(CLASSES)}.", "CLASS,...", form="list", choices=CLASSES
    )
    paper: bool = setting(False, "Eger & Mehler's recipe: CBOW, count 100, content words, raw weights.")


@dataclass(frozen=True)
class Evidence:
    """What counts as independent, and as comparable."""

    cluster: str | None = setting(None, "The unit of evidence, or `document`. [default: found in the data]", "FIELD")
    within: str | None = setting(
        None, "Compare only like with like, such as each genre, or `none`. [default: found in the data]", "FIELD"
    )
    seed: int = setting(0, "The same seed gives the same study.", limits=(0, 2**32 - 1))


@dataclass(frozen=True)
class Training:
    model: str = setting("skipgram", "word2vec's model.", choices=("skipgram", "cbow"))
    trainer: str = setting("numba", "Who trains it.", choices=("numba", "gensim"))
    dimensions: int = setting(100, "The length of a word's vector.", limits=(2, 1024))
    window: int = setting(5, "Context words on each side.", limits=(1, 50))
    epochs: int | None = setting(None, "Passes over each period. [default: 5]", limits=(1, 1000))
    pooled_start: bool | None = setting(None, "Start periods from pooled vectors. [default: if small]", form="flag")
    control: bool = setting(False, "Also train on shuffled dates, to test the raw weights and the VAR.")


@dataclass(frozen=True)
class Importing:
    max_words: int = setting(20_000, "Words to take from each file of vectors.", limits=(10, 10**7))


@dataclass(frozen=True)
class SecondLook:
    encoder: str | None = setting(
        None,
        "Let a language model look again at the top words: by name or folder, or `none`.",
        "[MODEL]",
        bare="default",
    )
    encoder_words: tuple[str, ...] = setting(
        (), "Words that get that look whatever their rank.", "FILE|A,B", form="list"
    )


@dataclass(frozen=True)
class Analysis:
    """The VAR model of `analyze`."""

    neighbors: int = setting(10, "Neighbors a period in the VAR model, the paper's n.", limits=(1, MOST_REGRESSORS))
    order: int = setting(1, "Lags in the VAR model, the paper's p.", limits=(1, MOST_REGRESSORS))

    def updated(self, **given: Any) -> Self:
        changed = replace(self, **checked(given, Analysis))
        if changed.neighbors * changed.order > MOST_REGRESSORS:
            raise InputError(f"--neighbors times --order is over {MOST_REGRESSORS}. Lower one of them.")
        return changed


@dataclass(frozen=True)
class Settings(SecondLook, Importing, Training, Evidence, Selection, Dating, Reading):
    """docs/commands.md describes each. None means that driftgraph chooses."""

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Check what a user gave, and fill in the paper's recipe if asked."""
        from driftgraph.ingest.languages import language_code  # too slow to load for --help

        given = {name: value for name, value in checked(given, cls).items() if value != ""}
        settings = cls(**(PAPER_RECIPE | given if given.get("paper") else given))
        if settings.period and settings.breaks:
            raise InputError("--period and --breaks both set the periods. Give one of them.")
        period = settings.period and settings.period.lower()
        encoder = None if settings.encoder in ("none", "False") else settings.encoder
        return replace(settings, period=period, encoder=encoder, language=language_code(settings.language))

    def part(self, group: type[Group]) -> Group:
        return group(**{each.name: getattr(self, each.name) for each in fields(group)})  # type: ignore[arg-type]


def checked(given: Mapping[str, Any], group: type = Settings) -> dict[str, Any]:
    """The settings that were really given, each in its stored form. An empty text asks for the default."""
    known = {each.name: each for each in declared(group)}
    if unknown := set(given) - set(known):
        raise InputError(f"There is no setting {min(unknown)!r}. See `driftgraph run --help`.")
    values = {name: known[name].checked(value) for name, value in given.items() if value is not None}
    return {name: value for name, value in values.items() if value != ()}

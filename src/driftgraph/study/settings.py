"""Everything that a user can choose when building a study."""

from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from driftgraph.errors import InputError
from driftgraph.ingest.options import Reading

_CHOICES = {"model": ("skipgram", "cbow"), "trainer": ("numba", "gensim"), "date_order": ("dmy", "mdy")}
_RANGES = {"min_count": (1, 10**9), "seed": (0, 2**32 - 1), "dimensions": (2, 1024), "window": (1, 50)}
_RANGES |= {"epochs": (1, 1000), "max_words": (10, 10**7)}
_PAPER: dict[str, Any] = {"model": "cbow", "min_count": 100, "pooled_start": False, "epochs": 5}
FILE_SETTINGS = ("metadata", "spelling", "terms")


@dataclass(frozen=True)
class Settings(Reading):
    """docs/commands.md describes each. None means that driftgraph chooses."""

    period: str | None = None
    breaks: tuple[str, ...] = ()
    min_count: int = 20
    classes: tuple[str, ...] = ()
    seed: int = 0
    paper: bool = False
    model: str = "skipgram"
    trainer: str = "numba"
    dimensions: int = 100
    window: int = 5
    epochs: int | None = None
    pooled_start: bool | None = None
    control: bool = False
    cluster: str | None = None
    within: str | None = None
    max_words: int = 20_000

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Check what a user gave, in the forms that people write it, and fill in the paper's recipe if asked."""
        from driftgraph.ingest.languages import language_code
        from driftgraph.ingest.wordclass import CLASSES

        if unknown := set(given) - {field.name for field in fields(cls)}:
            raise InputError(f"There is no setting {min(unknown)!r}. See `driftgraph run --help`.")
        given = {name: value for name, value in given.items() if value is not None}
        if given.get("paper"):
            given = _PAPER | given
        if isinstance(given.get("where"), dict):
            given["where"] = [f"{field}={value}" for field, value in given["where"].items()]
        for name in {"where", "dates", "breaks", "classes"} & set(given):
            values = [given[name]] if isinstance(given[name], str | int) else given[name]
            split = name in ("breaks", "classes")
            given[name] = tuple(part.strip() for v in values for part in (str(v).split(",") if split else [str(v)]))
        given |= {name: str(Path(given[name]).resolve()) for name in FILE_SETTINGS if name in given}
        for name, value in given.items():
            option = "--" + name.replace("_", "-")
            if name in _CHOICES and value not in _CHOICES[name]:
                raise InputError(f"{option} {value} is not known. Choose {' or '.join(_CHOICES[name])}.")
            if name in _RANGES and not (isinstance(value, int) and _RANGES[name][0] <= value <= _RANGES[name][1]):
                raise InputError(f"{option} must be a whole number from {_RANGES[name][0]} to {_RANGES[name][1]:,}.")
        settings = cls(**given)
        if settings.period and settings.breaks:
            raise InputError("--period and --breaks both set the periods. Give one of them.")
        if not set(settings.classes) <= set(CLASSES):
            raise InputError(f"--classes takes a list of: {', '.join(CLASSES)}.")
        period = None if settings.period is None else str(settings.period).lower()
        return replace(settings, period=period, language=language_code(settings.language))

    @property
    def reading(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Reading)}

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

"""The manifest: which stages make up a study, and what it was built from and with."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self
from uuid import uuid4

from driftgraph.ingest.languages import ALL
from driftgraph.ingest.options import Parsing
from driftgraph.ingest.periods import Period
from driftgraph.settings import Analysis, Settings
from driftgraph.storage.digests import digest

FORMAT_VERSION = 3
# They hold nothing that the other stages do not give, and reading a study may add them.
CACHES = ("graph", "groups")


@dataclass(frozen=True)
class Origin:
    """An input as it was when read. Texts given in memory have no path."""

    path: str | None
    checksum: str | None


@dataclass(frozen=True)
class StoredSource:
    """The stage that keeps what one command read: texts, or vectors."""

    stage: str
    origins: tuple[Origin, ...]
    parsing: Parsing
    max_words: int | None = None  # set for vectors only

    @property
    def has_vectors(self) -> bool:
        return self.max_words is not None


@dataclass(frozen=True)
class Database:
    """The study's name in its database, which is embedded unless it has a `uri`."""

    study: str
    uri: str | None = None


@dataclass(frozen=True)
class Pooled:
    """How the pooled space was trained, and on how much text. A study keeps it while it grows only a little."""

    recipe: str
    tokens: int


@dataclass(frozen=True)
class SenseRequest:
    """A word whose senses the study keeps up to date. One that nobody `asked` for is among the most changed."""

    word: str
    kind: Literal["induced", "tagged"]
    encoder: str | None = None
    asked: bool = True


@dataclass(frozen=True)
class Corrections:
    """What a user has corrected. In the manifest, they take effect with the results that they give, or not at all.

    They name no place in the corpus, so they outlive any rebuild.
    """

    kinds: dict[str, str] = field(default_factory=dict)  # of words
    excluded: tuple[str, ...] = ()  # queries


@dataclass(frozen=True)
class LabelFiles:
    """The tables of labels that were imported, and those whose import was undone."""

    imported: tuple[str, ...] = ()
    withdrawn: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outline:
    """What `info` tells without opening a stage."""

    periods: tuple[Period, ...] = ()
    words: int = 0
    core_words: int = 0
    warnings: tuple[str, ...] = ()
    understood: tuple[str, ...] = ()  # what was read from where, and what was chosen for the user
    period_reason: str | None = None
    chosen_period: str | None = None
    searches_dates: bool = False  # for a change; or else it is looked for only between the periods
    language: str | None = None
    left_aside: dict[str, float] = field(default_factory=dict)  # the share of all words, by the name of their language
    unit: str | None = None
    within: str | None = None
    fields: tuple[str, ...] | None = None
    earlier_method: str | None = None  # how the ranking was made, if by a release that gave it no kinds


@dataclass(frozen=True)
class Manifest:
    """`stages` and `spaces` go from a role to its stages. One stage may have several roles: `changes` names the one
    with the final ranking, and `estimates` and `baseline` those with what it takes to measure more.

    `given` holds only the settings that the user chose, so that a later choice meets no default of an earlier one.
    `lists` names the stage that keeps each file among the settings.
    `kept_breaks` are those that the study had when texts were last added, which never move them.
    `release` is the one that built it, and `earlier` the version before the last change, to which `undo` returns.
    """

    database: Database
    id: str
    given: dict[str, Any] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)
    analysis: Analysis = field(default_factory=Analysis)
    sources: tuple[StoredSource, ...] = ()
    lists: dict[str, str] = field(default_factory=dict)
    stages: dict[str, str] = field(default_factory=dict)
    spaces: dict[str, tuple[str, ...]] = field(default_factory=dict)
    pooled: Pooled | None = None
    kept_breaks: tuple[float, ...] = ()
    senses: tuple[SenseRequest, ...] = ()
    corrections: Corrections = field(default_factory=Corrections)
    label_files: LabelFiles = field(default_factory=LabelFiles)
    outline: Outline = field(default_factory=Outline)
    release: str | None = None
    earlier: "Manifest | None" = None
    format_version: int = FORMAT_VERSION

    @classmethod
    def new(cls, study: str) -> Self:
        return cls(Database(study), uuid4().hex)

    @property
    def stage_names(self) -> set[str]:
        spaces = (name for names in self.spaces.values() for name in names)
        return {*self.stages.values(), *spaces, *self.lists.values(), *(each.stage for each in self.sources)}

    @property
    def language(self) -> str | None:
        """That of the studied texts. An earlier release knew only the one that was given."""
        return self.outline.language or (None if self.settings.language == ALL else self.settings.language)

    @property
    def has_kinds(self) -> bool:
        return "meaning" in self.stages and not self.outline.earlier_method

    @property
    def version(self) -> str:
        """What a database must hold to answer for this manifest."""
        roles = ["layers", "findings", "senses", *({"groups"} & set(self.stages))]
        return f"graph-{digest(list(map(self.stages.get, roles)))}"

    @property
    def content(self) -> str:
        """A digest that differs between two versions if a user would call the step between them a change."""
        stages = {role: name for role, name in self.stages.items() if role not in CACHES}
        held, asked = [each.stage for each in self.sources], sorted(digest(each) for each in self.senses if each.asked)
        choices = self.database, self.settings, self.analysis, self.corrections, self.label_files
        return digest(stages, held, asked, choices)

    def with_stages(self, **roles: str | None) -> Self:
        """With these roles set, and those given as None taken out."""
        return replace(self, stages={role: name for role, name in (self.stages | roles).items() if name})

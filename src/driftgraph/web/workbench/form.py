"""The form for a study, made from the declared settings, and what it sends back."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from driftgraph import settings
from driftgraph.declare import declared
from driftgraph.errors import InputError
from driftgraph.ingest import options
from driftgraph.web.workbench.drafts import Draft

Given = Mapping[str, str | int | bool | list[str]]
_TITLES: dict[type, str] = {
    options.Parsing: "Reading the files",
    settings.Dating: "Periods",
    options.Wording: "Language and words",
    options.Subset: "Which texts",
    settings.Selection: "Which words",
    settings.Evidence: "Evidence",
    settings.SecondLook: "A second look",
    settings.Training: "Training",
    settings.Importing: "Files of vectors",
}


@dataclass(frozen=True)
class Section:
    """One that `needs_files` says how inputs are read, and so cannot be changed afterwards."""

    title: str
    needs_files: bool
    fields: list[dict[str, object]]  # each `setting`, with its `option`


def sections() -> list[Section]:
    """Every setting. One of a group that has no title here comes last."""
    groups = {title: declared(group) for group, title in _TITLES.items()}
    placed = {each.name for own in groups.values() for each in own}
    groups["More"] = [each for each in declared(settings.Settings) if each.name not in placed]
    of_files = (_TITLES[options.Parsing], _TITLES[settings.Importing])
    return [
        Section(title, title in of_files, [{"setting": each, "option": each.option} for each in own])
        for title, own in groups.items()
        if own
    ]


@dataclass(frozen=True)
class Filled:
    inputs: list[Path]
    settings: dict[str, object]


def filled(given: Given, draft: Draft | None) -> Filled:
    """A setting that names a file can name only one that was uploaded."""
    chosen: dict[str, object] = dict(given)
    lists = []
    for each in (each for each in declared(settings.Settings) if each.form == "file" and given.get(each.name)):
        if not draft or not (file := draft.path(str(given[each.name]))).is_file():
            raise InputError(f"{each.option} names {given[each.name]!r}, which is not among the files. Drop it too.")
        chosen[each.name] = str(file)
        lists.append(file)
    settings.checked(chosen)
    return Filled(draft.inputs(lists) if draft else [], chosen)

"""A copy of a study without its texts, which can be read and served but not changed."""

import re
import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from driftgraph.analytics.change.categories import EXCLUDED_BY_USER
from driftgraph.declare import check_choice
from driftgraph.errors import StudyError
from driftgraph.ingest.surface import snippets
from driftgraph.jsontext import load_json, save_json
from driftgraph.settings import SHARED_IF_ASKED
from driftgraph.storage import comparisons, databases
from driftgraph.storage.digests import digest
from driftgraph.storage.folder import Folder
from driftgraph.storage.integrity import CONTENTS
from driftgraph.storage.manifest import Manifest
from driftgraph.storage.migrations import PRIVATE_FILES
from driftgraph.storage.privacy import for_others
from driftgraph.storage.snapshot import Snapshot

# The stages that hold results about words, and neither a text nor a field of one.
_SHARED_ROLES = ("design", "usage", "meaning", "second_look", "changes", "layers", "findings", "senses")
_LEFT_BEHIND = (CONTENTS, "design.json", "warnings.json", *PRIVATE_FILES)
_WITH_REASONS = ("changes.parquet", "words.parquet", "differences.parquet")
_QUOTATION = re.compile(rf"({EXCLUDED_BY_USER}, as in )?“(.*?)”(?=:| in about)")
_WORD = re.compile(r"[^\W_]+")
_WITHHELD = "…"


def _holds(text: str, word: str) -> bool:
    """Only in a script with capitals do the letters beside it show that it is part of another word."""
    places = re.finditer(re.escape(word), text) if word in text else ()
    return any(not (text[: at.start()][-1:] + text[at.end() :][:1]).islower() or not word.islower() for at in places)


@dataclass(frozen=True)
class _Redaction:
    """Takes out each quotation that could give an excluded phrase away: those that share one of its `words`."""

    words: frozenset[str]

    @classmethod
    def of(cls, snapshot: Snapshot) -> "_Redaction":
        texts = list(snapshot.manifest.corrections.excluded)
        if snapshot.has_texts:  # a pattern stands for words that it does not spell
            corpus, places = snapshot.corpus, snapshot.use_filter.excluded
            texts += set(snippets(corpus, places, *np.zeros((2, len(places)), np.int64)))
        return cls(frozenset(_WORD.findall(" ".join(texts).casefold())))

    def quotation(self, text: str) -> str:
        return _WITHHELD if any(_holds(text.casefold(), word) for word in self.words) else text

    def reason(self, because: str) -> str:
        return _QUOTATION.sub(lambda found: f"“{_WITHHELD if found[1] else self.quotation(found[2])}”", because)

    def copy(self, file: Path, target: Path) -> None:
        if file.name == "condition.json":
            stored = load_json(file)
            formulae = [each | {"example": self.quotation(each["example"])} for each in stored["formulae"]]
            save_json(stored | {"formulae": formulae}, target)
        elif file.name in _WITH_REASONS and "because" in (table := pd.read_parquet(file)):
            reasons = table["because"].map(self.reason, na_action="ignore").astype("str")
            table.assign(because=reasons).to_parquet(target, index=False)
        else:
            shutil.copyfile(file, target)


def _shared_manifest(own: Manifest, name: str, include: Collection[str]) -> Manifest:
    """That something was withheld is still told, so that the methods paragraph stays true."""
    seen, roles = for_others(own), [*_SHARED_ROLES, *({"groups"} & set(include))]
    where, excluded = own.settings.where, own.corrections.excluded
    if where and "where" not in include:
        where = ("a withheld condition",)
    if "exclusions" not in include:
        excluded = tuple(f"withheld phrase {number}" for number in range(1, len(excluded) + 1))
    return replace(
        Manifest.new(name),
        settings=replace(seen.settings, where=where),
        analysis=seen.analysis,
        stages={role: stage for role, stage in seen.stages.items() if role in roles},
        senses=seen.senses,
        corrections=replace(seen.corrections, excluded=excluded),
        outline=replace(seen.outline, understood=()),
    )


def _contents(copy: Snapshot, own: Manifest, include: Collection[str]) -> Iterator[str]:
    """What a copy holds, and then what it lacks, for whoever must decide whether it may be passed on."""
    outline, corrections = copy.manifest.outline, copy.manifest.corrections
    yield f"Included: {outline.words:,} words, names among them, with their counts, vectors, neighbors and results."
    yield "Included: the periods, the settings and the warnings."
    if outline.fields:
        yield f"Included: the names of the fields ({', '.join(outline.fields)})."
    if copy.manifest.has_kinds:
        yield "Included: a few words of the name, phrase or formula behind a word's kind, as the texts have them."
    if "senses" in copy.stages:
        yield "Included: senses, with their names and shares."
    if corrections.kinds:
        yield f"Included: the kinds that you gave to {', '.join(corrections.kinds)}."
    compared = comparisons.summaries(copy.stage("groups")) if "groups" in copy.stages else []
    groups = [
        f"{contrast.field}: {contrast.first} against {contrast.other}"
        + (f", where {' and '.join(contrast.where)}" if contrast.where else "")
        for contrast in (each.contrast for each in compared)
    ]
    optional = {
        "groups": ("groups" in own.stages, "the comparisons of groups, with their values and quotations", groups),
        "where": (own.settings.where, "the condition that chose the texts", own.settings.where),
        "exclusions": (own.corrections.excluded, "the excluded phrases", own.corrections.excluded),
    }
    for name, (is_there, what, details) in optional.items():
        if is_there and name in include:
            yield f"Included: {what} ({'; '.join(details)})."
    yield "Left out: the texts, each text's fields, your labels, and this computer's paths."
    for name, (is_there, what, _) in optional.items():
        if is_there and name not in include:
            yield f"Left out, unless you give --include {name}: {what}."


def share(snapshot: Snapshot, out: Folder, include: Collection[str]) -> list[str]:
    for name in include:
        check_choice("part to include", name, SHARED_IF_ASKED)
    own = snapshot.manifest
    manifest = _shared_manifest(own, out.path.resolve().name, include)
    is_redacted = manifest.corrections != own.corrections
    copy = _Redaction.of(snapshot).copy if is_redacted else shutil.copyfile
    # A stage with other content needs another name, or a cache or a server would take it for the original.
    names = {
        name: f"{name.partition('-')[0]}-{digest(name, 'redacted')}" if is_redacted else name
        for name in manifest.stage_names
    }
    manifest = replace(manifest, stages={role: names[name] for role, name in manifest.stages.items()})
    with out.writing():
        if out.manifest():
            raise StudyError(f"{out.path} is a study already. Name a new folder for the copy.")
        for name, new_name in names.items():
            stage = snapshot.folder.whole_stage(name)
            if not out.is_whole(new_name):
                with out.making(new_name) as into:
                    for file in stage.iterdir():
                        if file.name not in _LEFT_BEHIND:
                            copy(file, into / file.name)
        databases.publish(out, manifest)
    return list(_contents(Snapshot(out, manifest), own, include))

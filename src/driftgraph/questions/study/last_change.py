"""A study's last change in words, worked out from the two versions."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

from driftgraph.storage.manifest import CACHES, Manifest

_NAMED = 5


def _quoted(texts: Iterable[str]) -> str:
    named = [f"“{text}”" for text in sorted(set(texts))]
    return ", ".join(named[:_NAMED]) + (f" and {len(named) - _NAMED:,} more" if len(named) > _NAMED else "")


def _of_sources(old: Manifest, new: Manifest) -> Iterator[str]:
    before, after = ({each.stage for each in version.sources} for version in (old, new))
    if before == after:
        return
    verb = "adding" if before < after else "removing" if after < before else "replacing"
    if new.sources[0].has_vectors:
        yield f"{verb} vectors"
        return
    had, has = (sum(period.documents for period in version.outline.periods) for version in (old, new))
    inputs = [[origin.checksum for each in version.sources for origin in each.origins] for version in (old, new)]
    is_same_input = inputs[0] == inputs[1] and None not in inputs[0]
    yield f"{'reading the inputs anew' if is_same_input else f'{verb} texts'} (from {had:,} to {has:,} studied)"


def _of_settings(old: Manifest, new: Manifest) -> Iterator[str]:
    before, after = (asdict(version.settings) | asdict(version.analysis) for version in (old, new))
    if before["period"] is None and after["period"] == old.outline.chosen_period:  # adding texts keeps the breaks so
        del after["period"]
    edited = {name for name, stage in old.lists.items() if new.lists.get(name) != stage}
    if changed := [name.replace("_", " ") for name, value in after.items() if value != before[name] or name in edited]:
        yield f"changing the setting{'s' if changed[1:] else ''} {', '.join(changed)}"


def _of_corrections(old: Manifest, new: Manifest) -> Iterator[str]:
    before, after = old.corrections, new.corrections
    if overruled := [word for word, kind in after.kinds.items() if before.kinds.get(word) != kind]:
        yield f"overruling the kind of {_quoted(overruled)}"
    if excluded := set(after.excluded) - set(before.excluded):
        yield f"excluding {_quoted(excluded)}"
    if taken_back := (before.kinds.keys() - after.kinds.keys()) | (set(before.excluded) - set(after.excluded)):
        yield f"taking back the correction of {_quoted(taken_back)}"


def _of_labels(old: Manifest, new: Manifest) -> Iterator[str]:
    if more := len(new.label_files.imported) - len(old.label_files.imported):
        yield f"{'importing' if more > 0 else 'withdrawing'} a table of labels"


def _differ_only_in_senses(old: Manifest, new: Manifest) -> bool:
    return {role for role in new.stages if old.stages.get(role) != new.stages[role]} - set(CACHES) == {"senses"}


def _of_senses(old: Manifest, new: Manifest) -> Iterator[str]:
    before, after = ({each for each in version.senses if each.asked} for version in (old, new))
    if after - before:
        yield f"finding the senses of {_quoted(each.word for each in after - before)}"
    elif before - after:
        yield f"dropping the senses of {_quoted(each.word for each in before - after)}"
    elif any(each.kind == "tagged" for each in after) and _differ_only_in_senses(old, new):
        yield "tagging again"


def _of_database(old: Manifest, new: Manifest) -> Iterator[str]:
    if old.database.uri != new.database.uri:
        yield f"moving the study into {'Neo4j' if new.database.uri else 'its folder'}"


def last_change(manifest: Manifest) -> str | None:
    """As in "adding texts (from 64 to 80 studied)". None for a study that has no earlier version."""
    if manifest.earlier is None:
        return None
    aspects = _of_sources, _of_settings, _of_corrections, _of_labels, _of_senses, _of_database
    parts = [part for aspect in aspects for part in aspect(manifest.earlier, manifest)]
    return "; ".join(parts) or "working out the results anew"

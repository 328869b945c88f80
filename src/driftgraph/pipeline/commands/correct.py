"""The commands by which a user corrects a study: overruling a word's kind, and excluding phrases."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from driftgraph.analytics.change.categories import KINDS
from driftgraph.analytics.counts.left_aside import left_aside_note
from driftgraph.analytics.counts.queries import find
from driftgraph.declare import check_choice
from driftgraph.errors import InputError
from driftgraph.pipeline.commands.building import changing
from driftgraph.pipeline.publishing import publish
from driftgraph.pipeline.stages.meaning import with_meaning
from driftgraph.progress import note
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Corrections
from driftgraph.storage.snapshot import Snapshot


def _correct(folder: Folder, change: Callable[[Snapshot, Corrections], Corrections]) -> None:
    with changing(folder) as manifest:
        snapshot = Snapshot(folder, manifest)
        snapshot.stage("corpus")
        snapshot.require_kinds()
        corrected = replace(manifest, corrections=change(snapshot, manifest.corrections))
        if corrected.corrections.excluded != manifest.corrections.excluded:  # groups were compared on other uses
            corrected = corrected.with_stages(groups=None)
        publish(folder, with_meaning(folder, corrected))


def overrule(folder: Folder, kinds: Mapping[str, str | None]) -> None:
    """None gives a word back the kind that was found for it."""
    for kind in kinds.values():
        check_choice("kind", kind, KINDS)

    def change(snapshot: Snapshot, kept: Corrections) -> Corrections:
        snapshot.stage("findings")  # the answer is their rows of the ranking
        given = {word if word in kept.kinds else snapshot.text(word): kind for word, kind in kinds.items()}
        if unset := [word for word, kind in given.items() if kind is None and word not in kept.kinds]:
            raise InputError(f"The kind of {unset[0]!r} is not overruled, so there is nothing to undo.")
        return replace(kept, kinds={word: kind for word, kind in sorted((kept.kinds | given).items()) if kind})

    _correct(folder, change)


def _require_words(snapshot: Snapshot, query: str) -> None:
    found = find(snapshot.corpus, query)
    if not len(found):
        absent = f"{query!r} occurs nowhere in the texts. Try it with `driftgraph concordance`."
        raise InputError(left_aside_note(snapshot.corpus, query) or absent)
    if not found.lengths.any():
        raise InputError(f"{query!r} holds no word, and only words are measured. Add the words that stand beside it.")
    for message in found.notes:
        note(message)


def exclude(folder: Folder, queries: Sequence[str], undo: bool = False) -> None:
    def change(snapshot: Snapshot, kept: Corrections) -> Corrections:
        for query in queries:
            if undo and query not in kept.excluded:
                raise InputError(f"{query!r} is not excluded. These are: {', '.join(kept.excluded) or 'none'}.")
            if not undo:
                _require_words(snapshot, query)
        excluded = set(kept.excluded) - set(queries) if undo else {*kept.excluded, *queries}
        return replace(kept, excluded=tuple(sorted(excluded)))

    _correct(folder, change)

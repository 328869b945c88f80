"""The commands that change a study's labels and senses. `induce` and `tag` return the words that they did."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from driftgraph.errors import InputError, TooLittleDataError
from driftgraph.pipeline.commands.building import changing
from driftgraph.pipeline.publishing import publish
from driftgraph.pipeline.stages.senses import asking, too_few_uses
from driftgraph.progress import note
from driftgraph.senses.in_study.finder import SenseFinder
from driftgraph.senses.in_study.induce import has_enough_uses
from driftgraph.senses.in_study.tag import labels_by_word
from driftgraph.storage import labels
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import SenseRequest
from driftgraph.storage.snapshot import Snapshot


def import_labels(folder: Folder, usages: pd.DataFrame) -> dict[str, int]:
    with changing(folder) as manifest:
        file, counts = labels.add(folder, usages)
        if file:  # no result changes yet, so the graph stays as it is
            files = replace(manifest.label_files, imported=(*manifest.label_files.imported, file))
            folder.prepare(replace(manifest, label_files=files))
            folder.commit()
    return counts


def induce(folder: Folder, words: Sequence[str]) -> list[str]:
    with changing(folder) as manifest:
        finder = SenseFinder(Snapshot(folder, manifest))
        wanted = list(dict.fromkeys(map(finder.snapshot.text, words)))
        if not any(has_enough_uses(finder, word) for word in wanted):
            raise TooLittleDataError(too_few_uses(wanted[0]) if wanted else "The study has no word to look at.")
        publish(folder, asking(manifest, [SenseRequest(word, "induced") for word in wanted]))
    return wanted


def tag(folder: Folder, words: Sequence[str] | None, encoder: str | None) -> list[str]:
    with changing(folder) as manifest:
        finder = SenseFinder(Snapshot(folder, manifest))
        labelled = labels_by_word(finder)
        if None in labelled:
            lacking = ", ".join(labelled[None]["word"].unique())
            note(f"Labelled words that the study lacks, kept but not tagged: {lacking}.")
        wanted = list(dict.fromkeys(filter(None, labelled) if words is None else map(finder.snapshot.text, words)))
        if unlabelled := [word for word in wanted if word not in labelled] if wanted else ["any word of the study"]:
            raise InputError(
                f"There are no labels for {unlabelled[0]}. "
                "Get uses to label with `driftgraph senses export`, and give the filled table to `senses tag`."
            )
        publish(folder, asking(manifest, [SenseRequest(word, "tagged", encoder) for word in wanted]))
    return wanted

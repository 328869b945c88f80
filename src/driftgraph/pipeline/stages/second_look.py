"""The `second-look` stage: the ranking, once an encoder has read some uses of its likeliest words."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from driftgraph.analytics.change.estimation.sampling import hash_uniform
from driftgraph.errors import InputError
from driftgraph.jsontext import save_json
from driftgraph.progress import note
from driftgraph.senses.encoding.encoder import Encoder
from driftgraph.senses.in_study.second_reading import WordReader
from driftgraph.senses.second_look import Ordinary, prefilter_score, refined, strength
from driftgraph.settings import SecondLook
from driftgraph.storage import second_look as stored
from driftgraph.storage.digests import digest
from driftgraph.storage.folder import Folder
from driftgraph.storage.manifest import Manifest
from driftgraph.storage.records import save_record
from driftgraph.storage.snapshot import Snapshot
from driftgraph.storage.stage import Stage

# Each round keeps the likeliest candidates of the one before: (words, uses on each side of each by its end).
ROUNDS = ((400, 12), (150, 32), (60, 48))
CONTROLS, CONTROL_USES, OWN_USES = 30, 32, 60
MOST_OWN_WORDS = 5000
_LEADERS = 30  # the likeliest are read to the end, so that a few unlucky uses cannot sink one
_DESCRIBED = 100


def _own_rows(snapshot: Snapshot, reader: WordReader, words: tuple[str, ...]) -> list[int]:
    rows = {word: snapshot.find(word) for word in words}
    readable = {word: row for word, row in rows.items() if row is not None and reader.can_read(row)}
    if lacking := [word for word in words if word not in readable]:
        note(f"No second look, for want of uses before and after a break: {', '.join(lacking)}.")
    return list(dict.fromkeys(readable.values()))


def _planned_uses(candidates: int, own: int) -> int:
    added = np.diff([0, *(uses for _, uses in ROUNDS)]) @ [min(words, candidates) for words, _ in ROUNDS]
    return int(round(2 * (added + CONTROLS * CONTROL_USES + own * OWN_USES), -2))


def _look(
    reader: WordReader, prefilter_scores: pd.Series, counts: dict[int, int], controls: list[int]
) -> tuple[pd.DataFrame, Ordinary]:
    """Read the candidates round by round. `counts` starts with the user's words, and ends with all that were read."""
    candidates = reader.readable(prefilter_scores.index, ROUNDS[0][0])
    leaders = candidates[:_LEADERS]
    reader.encoder.announce(_planned_uses(len(candidates), len(counts)))
    for words, uses in ROUNDS:
        candidates = candidates[:words]
        counts |= {row: max(uses, counts.get(row, 0)) for row in candidates}
        grades = reader.read(
            {row: max(counts.get(row, 0), CONTROL_USES * (row in controls)) for row in (*counts, *controls)}
        )
        ordinary = Ordinary.of(grades.loc[controls])
        # A word that might yet be high goes on.
        hope = strength(grades.loc[candidates], prefilter_scores, ordinary, caution=-0.5)
        candidates = list(dict.fromkeys([*leaders, *hope.sort_values(ascending=False, kind="stable").index]))
    return grades.loc[sorted(counts)], ordinary


def _with_context_summaries(changes: pd.DataFrame, reader: WordReader) -> pd.DataFrame:
    """Words that rose from far down have none yet."""
    top = changes[changes["second_look"].notna() & changes["changed_at"].notna()].nlargest(_DESCRIBED, "score")
    for row in top.index[top["old_use"].isna() & top["new_use"].isna()]:
        changes.loc[row, ["old_use", "new_use"]] = list(reader.context_summary(row))
    return changes


@dataclass(frozen=True)
class SecondLookStage(Stage):
    KIND: ClassVar = "look"
    VERSION: ClassVar = 2

    asked: str  # a digest of the stage `meaning` and the settings
    model_version: str
    snapshot: Snapshot = field(compare=False)
    encoder: Encoder = field(compare=False)

    def make(self, folder: Folder, into: Path) -> None:
        snapshot, title = self.snapshot, self.encoder.model.title
        changes = pd.read_parquet(snapshot.stage("meaning") / "changes.parquet")
        changes["second_look"] = pd.Series(dtype="str")
        reader, graded = WordReader(snapshot, changes, self.encoder), changes.index[changes["degree"].notna()]
        counts, uses = dict.fromkeys(_own_rows(snapshot, reader, snapshot.settings.encoder_words), OWN_USES), 0
        shuffled = graded[np.argsort(hash_uniform(graded.to_numpy(), snapshot.settings.seed))]
        controls = reader.readable(shuffled, CONTROLS)
        prefilter_scores = prefilter_score(changes)
        if controls and (counts or len(prefilter_scores)):
            grades, ordinary = _look(reader, prefilter_scores, counts, controls)
            changes, uses = refined(changes, grades, ordinary), int(grades["uses"].sum())
            changes.loc[grades.index, "second_look"] = title
            changes = _with_context_summaries(changes, reader)
            for row in (row for row, count in counts.items() if count > ROUNDS[0][1]):
                sample = reader.encoder_sample(row, counts[row], ordinary.sense)
                save_record(sample, stored.encoder_sample_file(into, row))
        changes.to_parquet(into / "changes.parquet", index=False)
        save_json(stored.Summary(title, int(changes["second_look"].count()), uses, self.asked), into / "summary.json")


def encoder_for(settings: SecondLook) -> Encoder | None:
    """The encoder that the settings ask for. One that cannot be had is refused here, before any long work."""
    if len(settings.encoder_words) > MOST_OWN_WORDS:
        raise InputError(f"--encoder-words has over {MOST_OWN_WORDS:,} words, which would take hours. Give fewer.")
    return Encoder(settings.encoder) if settings.encoder else None


def with_second_look(folder: Folder, manifest: Manifest, renew: bool) -> Manifest:
    """The manifest whose role `changes` is a second look if its settings ask for one.

    Unless `renew`, one that fits is kept without a look at the model, which this computer may lack.
    """
    snapshot = Snapshot(folder, manifest)
    settings = manifest.settings.part(SecondLook)
    meaning = manifest.stages.get("meaning")
    asked, earlier = digest(meaning, settings), manifest.stages.get(stored.ROLE)
    if not renew and earlier and folder.is_whole(earlier) and stored.load_summary(folder.stage(earlier)).asked == asked:
        return manifest.with_stages(changes=earlier)
    if (encoder := encoder_for(settings)) is None:
        if renew and settings.encoder_words and not earlier:
            note("Without --encoder, the words of --encoder-words get no second look.")
        return manifest.with_stages(second_look=None, changes=meaning or manifest.stages.get("changes"))
    snapshot.stage("corpus")
    snapshot.require_kinds()
    name = SecondLookStage(asked, encoder.version, snapshot, encoder).build(folder)
    return manifest.with_stages(second_look=name, changes=name)

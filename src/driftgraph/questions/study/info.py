"""A study's sizes, periods, settings and warnings."""

from dataclasses import asdict
from typing import Annotated

import pandas as pd
from typing_extensions import TypedDict

from driftgraph.columns import About, as_table, records
from driftgraph.ingest.periods import PeriodRow, period_rows
from driftgraph.questions.study import summary
from driftgraph.questions.study.condition import Formula, PeriodCondition, formulae, scanning
from driftgraph.questions.study.correction_table import Correction, corrections
from driftgraph.questions.study.last_change import last_change
from driftgraph.storage.snapshot import Snapshot


class PooledInfo(TypedDict):
    recipe: str
    tokens: int


class Info(TypedDict):
    study: Annotated[str, About("Its name in its database.")]
    database: Annotated[str, About("`embedded`, or the address of its Neo4j.")]
    documents: Annotated[int, About("The texts that are studied.")]
    tokens: Annotated[int, About("The words in them.")]
    words: Annotated[int, About("The different words that are studied.")]
    core_words: Annotated[int, About("Those that are frequent enough in every period.")]
    language: Annotated[str | None, About("The code of their language, if it is known.")]
    left_aside: Annotated[
        dict[str, float], About("Other languages that were left aside, with their shares of all words.")
    ]
    unit: Annotated[str | None, About("What one unit of evidence is.")]
    within: Annotated[str | None, About("The field within whose values uses are compared.")]
    fields: Annotated[list[str] | None, About("The texts' metadata.")]
    understood: Annotated[list[str], About("What was read from where, and what driftgraph chose.")]
    period_reason: Annotated[str | None, About("How the periods were chosen, if driftgraph chose them.")]
    pooled: Annotated[PooledInfo | None, About("The tokens that the space for all periods saw.")]
    corrected: Annotated[bool, About("Whether results are corrected for noise, which needs the texts.")]
    has_texts: Annotated[bool, About("Whether it holds its texts, and so has sentences to show.")]
    analyzed: Annotated[bool, About("Whether `analyze` has run.")]
    verdicts: Annotated[dict[str, int] | None, About("How many words have each verdict.")]
    periods: Annotated[list[PeriodRow], About("The periods.")]
    scanning: Annotated[list[PeriodCondition], About("How much of each period is garbled or formulaic.")]
    formulae: Annotated[list[Formula], About("The commonest headings, labels and other formulae.")]
    corrections: Annotated[list[Correction], About("The kinds that were overruled, and the phrases excluded.")]
    warnings: Annotated[list[str], About("What to know before believing the results.")]
    settings: Annotated[dict[str, object], About("Every setting of the build.")]
    last_change: Annotated[str | None, About("What `undo` would take back.")]
    format_version: Annotated[int, About("The layout of the study's folder.")]


def info(snapshot: Snapshot) -> Info:
    manifest, outline, analyzed = snapshot.manifest, snapshot.manifest.outline, "findings" in snapshot.stages
    pooled, settings = manifest.pooled, asdict(manifest.settings)
    return {
        "study": manifest.database.study,
        "database": manifest.database.uri or "embedded",
        "documents": sum(period.documents for period in outline.periods),
        "tokens": sum(period.tokens for period in outline.periods),
        "words": outline.words,
        "core_words": outline.core_words,
        "language": manifest.language,
        "left_aside": outline.left_aside,
        "unit": outline.unit,
        "within": outline.within,
        "fields": None if outline.fields is None else list(outline.fields),
        "understood": list(outline.understood),
        "period_reason": outline.period_reason,
        "pooled": {"recipe": pooled.recipe, "tokens": pooled.tokens} if pooled else None,
        "corrected": "design" in snapshot.stages,
        "has_texts": snapshot.has_texts,
        "analyzed": analyzed,
        "verdicts": summary.stored(snapshot, "verdicts") if analyzed else None,
        "periods": period_rows(outline.periods),
        "scanning": scanning(snapshot),
        "formulae": formulae(snapshot),
        "corrections": records(corrections(snapshot)),
        "warnings": list(outline.warnings),
        "settings": {name: list(value) if isinstance(value, tuple) else value for name, value in settings.items()},
        "last_change": last_change(manifest),
        "format_version": manifest.format_version,
    }


def periods(snapshot: Snapshot) -> pd.DataFrame:
    return as_table(PeriodRow, period_rows(snapshot.periods))

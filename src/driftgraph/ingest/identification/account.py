"""What the user is told of the texts' languages."""

from pathlib import PureWindowsPath

import pandas as pd

from driftgraph.ingest.identification.choice import can_be_studied
from driftgraph.ingest.identification.identifier import group_of, language_name, standard_code
from driftgraph.ingest.identification.survey import Survey
from driftgraph.ingest.records import LeftAside, Report

_WORTH_A_WARNING = 0.01
_MUCH_KEPT = 0.1
_NAMED = 3


def _percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else "under 0.1%"


def _by_language(survey: Survey, passages: pd.DataFrame) -> list[LeftAside]:
    rows: list[LeftAside] = []
    for language, own in passages[passages["words"] > 0].groupby("language"):
        words, fullest = int(own["words"].sum()), own.groupby("document")["words"].sum().idxmax()
        rows.append(
            {
                "language": str(language),
                "name": language_name(str(language)),
                "words": words,
                "share": words / int(survey.words.sum()),
                "source": survey.raw.documents["source"][fullest],
            }
        )
    return sorted(rows, key=lambda row: -row["words"])


def _amounts(rows: list[LeftAside]) -> str:
    counts = [f"{row['name']} {row['words']:,}" for row in rows[:_NAMED]]
    if rest := sum(row["words"] for row in rows[_NAMED:]):
        counts.append(f"others {rest:,}")
    return f"{_percent(sum(row['share'] for row in rows))} of the words: {', '.join(counts)}"


def _tell_left_aside(rows: list[LeftAside], language: str, total: int, report: Report) -> None:
    """A copy for others must name no folder. It loses the brackets that end a warning, and nothing else."""
    share, first = sum(row["share"] for row in rows), rows[0]
    remedy = "--language all to keep everything"
    if can_be_studied(first["words"], total):
        remedy = f"--language {first['language']} to study the {first['name']}, or {remedy}"
    if share < _WORTH_A_WARNING:
        example = f"for the {first['name']}, see {PureWindowsPath(first['source']).name}"
        report.understood.append(f"languages left aside, {_amounts(rows)} ({example}); give {remedy}")
    else:
        report.notices.append(
            f"The texts are in more than one language, and only the {language_name(language)} is studied. "
            f"Give {remedy}. Left aside are {_amounts(rows)} (for the {first['name']}, see {first['source']})."
        )


def give_account(survey: Survey, language: str, passages: pd.DataFrame, report: Report) -> None:
    """Say what was left aside, and whether much text that reads as another language is still there."""
    report.left_aside = _by_language(survey, passages)
    if report.left_aside:
        _tell_left_aside(report.left_aside, language, int(survey.words.sum()), report)
    own = group_of(standard_code(language))
    for other in sorted(set(survey.language) - set(own)):
        gone = sum(row["share"] for row in report.left_aside if row["language"] in group_of(other))
        if (kept := survey.share([other]) - gone) >= _MUCH_KEPT and survey.is_believable(other):
            report.notices.append(
                f"About {kept:.0%} of the text reads as {language_name(other)} but is kept, since its passages are too "
                f"short or too like {language_name(language)} to be sure. If a field gives the language, use --where."
            )

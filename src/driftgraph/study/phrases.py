"""Results in plain sentences, the same at the terminal, in the explorer and in the report."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from driftgraph.ingest.dates import year_name

if TYPE_CHECKING:
    from driftgraph.study.api import Study


_FROM = "The first period after the change."


def year_text(start: Any) -> str:
    if pd.isna(start):
        return ""
    year, month = divmod(round(start * 12), 12)
    return year_name(year) if start % 1 == 0 else f"{year}-{month + 1:02d}"


def interval(earliest: Any, latest: Any) -> str:
    return "" if pd.isna(earliest) or earliest == latest else f"{year_text(earliest)} to {year_text(latest)}"


def q_text(q: Any) -> str:
    """Below this, a q-value would only show how the null's tail was extrapolated."""
    return "" if pd.isna(q) else "<0.001" if q < 0.001 else f"{q:.3f}"


def verdict_sentence(told: Mapping[str, Any]) -> str:
    word, verdict = f"“{told['word']}”", told["verdict"]
    if verdict is None:
        return f"{word} has no verdict: the study is not analyzed, or has the word in one period only."
    when, span = year_text(told["changed_at"]), interval(told["earliest"], told["latest"])
    if verdict == "uncorrected":
        return f"{word} is least like itself across {when}, by {told['score']:.2f}. Without texts, that may be noise."
    figures = "" if told["score"] is None else f" Score {told['score']:.1f}, q {q_text(told['q'])}."
    timing = {"abrupt": f"abruptly, from {when}", "gradual": f"gradually, around {when}"}.get(
        told["shape"], f"from {when}"
    )
    timing += f" (could be {span})" if span else ""
    return {
        "changed": f"{word} changed {timing}: clearly more than words of its frequency drift.",
        "drifting": f"{word} is drifting: its contexts shift {timing}, but not clearly more than is usual.",
        "stable": f"{word} is stable: there is enough text to show a sizeable change, and there is none.",
        "too-little-data": f"There is too little data to tell whether {word} changed.",
    }[verdict] + figures


def senses_sentence(senses: Sequence[Mapping[str, Any]]) -> str:
    """About the senses of one word and one kind."""
    word, count = f"“{senses[0]['word']}”", "one sense" if len(senses) == 1 else f"{len(senses)} senses"
    if senses[0]["kind"] == "induced":
        return f"{word} has {count}, as far as its contexts show."
    labels = sum(sense["labels"] for sense in senses)
    checked = f" Of those, {senses[0]['accuracy']:.0%} are got right when left out." if len(senses) > 1 else ""
    return f"{word} has {count}, tagged from {labels:,} labels.{checked}"


def sense_sentence(sense: Mapping[str, Any]) -> str:
    life = "".join(f" {event} {sense[end]}." for end, event in (("born", "Born in"), ("died", "Gone by")) if sense[end])
    return f"{sense['name']}.{life}" + (f" Typically near: {sense['context']}." if sense["context"] else "")


def glossary(corrected: bool) -> dict[str, str]:
    """What each column of the ranking means."""
    if not corrected:
        return {
            "score": "How unlike itself the word is across its break. Noise alone makes it high for rare words.",
            "from": _FROM,
        }
    return {
        "score": "How far the word's contexts moved, against noise and the ordinary drift of like words.",
        "verdict": "Changed: clearly more than words of its frequency drift. Drifting: its contexts differ, but not "
        "unusually. Stable: enough text, and no sizeable change. Too-little-data: there is no telling.",
        "from": _FROM,
        "trajectory": "Each period's place between the old use (low) and the new (high).",
        "shape": "Whether a step (abrupt) or a line (gradual) fits the trajectory better.",
        "q": "Among words with this q or less, the share expected to differ by chance alone.",
        "uses": "How often the word occurs in all the texts.",
    }


def methods(study: "Study", version: str) -> str:
    """A paragraph for a paper. It names no file, since a report is passed on."""
    info, settings = study.info(), study.snapshot.settings
    periods = f"{len(info['periods'])} periods, from {info['periods'][0]['name']} to {info['periods'][-1]['name']}"
    tiss = "Self-similarity graphs and their decay follow Eger and Mehler (2016)"
    if not info["corrected"]:
        return f"We analyzed vectors for {periods}, with driftgraph {version}. {tiss}, with no correction for noise."
    steps = {
        "where": f"Only texts with {', '.join(settings['where'])} were used.",
        "lemmatize": "Words were lemmatized.",
        "spelling": "Spellings were normalized by a list.",
        "terms": "Listed multiword terms count as one word.",
        "classes": f"Only these word classes were studied: {', '.join(settings['classes'])}.",
        "within": f"Uses were compared only within each value of {settings['within']}.",
        "control": "Vectors were also trained on shuffled dates, as a control.",
    }
    return " ".join(
        [
            f"We analyzed {info['documents']:,} documents ({info['tokens']:,} tokens) in {periods}, with driftgraph "
            f"{version} and seed {settings['seed']}. The {info['words']:,} words studied occur at least "
            f"{settings['min_count']} times in a period, and {info['core_words']:,} of them in every period.",
            *(sentence for name, sentence in steps.items() if settings[name]),
            f"Vectors were trained for each period with word2vec ({settings['model']}, {settings['dimensions']} "
            f"dimensions, window {settings['window']}, {settings['epochs'] or 5} epochs; Mikolov et al. 2013).",
            "Each use of a word was embedded as the mean of its context words in one space for all periods (Khodak et "
            f"al. 2018). Change was estimated from pairs of different units of evidence ({info['unit']}), "
            "which removes the bias of small samples, and was tested by flipping the units' signs. "
            "q-values follow Benjamini and Hochberg (1995).",
            f"{tiss}, with {study.snapshot.default_weight} weights.",
            *(["Tagged senses extend the method of Komiya et al. (2022)."] * ("senses" in study.snapshot.stages)),
        ]
    )


def findings(study: "Study") -> list[str]:
    """What the study found as a whole."""
    snapshot, verdicts = study.snapshot, study.snapshot.summary["verdicts"]
    if not snapshot.has_texts:
        return ["Words are ranked by their raw TISS links, which also rank rare words high when nothing has changed."]
    changed, drifting, stable, unknown = (
        verdicts.get(v, 0) for v in ("changed", "drifting", "stable", "too-little-data")
    )
    sentences = [
        f"{'No word' if not changed else '1 word' if changed == 1 else f'{changed:,} words'} clearly changed. "
        f"Drifting: {drifting:,}. Stable: {stable:,}. Too little data to tell: {unknown:,}."
    ]
    for kind, words in study.turnover(8).groupby("kind")["word"]:
        sentences.append(f"{str(kind).capitalize()} words: {', '.join(words)}.")
    if "unavailable" in (decays := snapshot.summary["decay"]):
        return [*sentences, decays["unavailable"]]
    real = decays["corrected"]
    return [
        *sentences,
        f"Corrected self-similarity moves {real['slope']:+.2%} a period; "
        f"on shuffled dates, {real['control']['slope']:+.2%}.",
    ]

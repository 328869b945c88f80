"""Warnings of a break in the corpus itself, such as a new source or spelling, which would pass for many changes."""

import numpy as np
import pandas as pd

from driftgraph.analytics.change.respelling import Respelling
from driftgraph.analytics.design.calendar import Calendar
from driftgraph.analytics.design.time_scale import TimeScale
from driftgraph.analytics.design.units import Units
from driftgraph.ingest.corpus import Corpus
from driftgraph.ingest.periods import Period, span_name

_BREAK_RATIO, _LEAST_BREAK = 2.5, 0.02
_COMMONEST, _STRAY_SHARE, _LEAST_REPLACED = 300, 0.02, 0.005
_LEAST_WORDS, _LEAST_MISSED, _LEAST_SPREAD = 3, 20, 0.5
_NAME = 0.9  # the share of its uses inside a sentence that are capitalized
_MOST_NAMED = 3


def shifts_of_all_words(periods: list[Period], links: pd.DataFrame, style_steps: np.ndarray) -> list[str]:
    """Breaks where the typical word, or the style of all, moves far more than at three in four of the others."""
    adjacent = links[links["later"] == links["earlier"] + 1]
    moved = (1 - adjacent["corrected"]).groupby(adjacent["later"]).median().to_numpy() + style_steps
    apart = TimeScale.of(periods).apart(np.arange(len(moved)), np.arange(len(moved)) + 1)
    # Periods that lie further apart may differ more. Nearer ones need not differ less, since their authors do.
    moved /= (apart / np.median(apart)).clip(1)
    usual = np.array(
        [np.quantile(np.delete(moved, at), 0.75) if len(moved) > 2 else np.inf for at in range(len(moved))]
    )
    breaks = np.flatnonzero((moved > _BREAK_RATIO * usual) & (moved > _LEAST_BREAK))
    names = ", ".join(periods[at + 1].name for at in breaks)
    cause = "A change of source, genre, spelling or OCR may lie behind the changes dated there"
    return [f"Corpus-wide break: most words shift at once at the start of {names}. {cause}."] if names else []


def _is_widespread(corpus: Corpus, word: int, period: int, units: Units) -> bool:
    """Whether a word is in half as much of a period's text as it would be if its uses fell at random.

    The heroine of one novel is common in its period too.
    """
    sizes = np.bincount(units.cell_of_segment + 1, units.sizes)[1:] * (units.period == period)
    cells = units.cell_at(corpus.places_of(word))
    by_chance = sizes @ -np.expm1(-sizes / sizes.sum() * (units.period[cells] == period).sum())
    return bool(sizes[np.unique(cells)].sum() >= _LEAST_SPREAD * by_chance)


def replaced_words(periods: list[Period], counts: np.ndarray, corpus: Corpus, units: Units) -> list[str]:
    """Breaks where some of the commonest words come or go, other than names. This needs no other break to compare with.

    `counts` is [word id, period].
    """
    rates, texts = counts / np.array([period.tokens for period in periods]), corpus.words["text"]
    is_name, found = corpus.words["capitalized"].to_numpy() > _NAME, []
    for at in range(1, len(periods)):
        low, high = np.sort(rates[:, at - 1 : at + 1], axis=1).T
        common = np.argsort(-high, kind="stable")[:_COMMONEST]
        common = common[high[common] * min(periods[at - 1].tokens, periods[at].tokens) >= _LEAST_MISSED]
        replaced = [
            word
            for word in common[(low[common] <= _STRAY_SHARE * high[common]) & ~is_name[common]]
            if _is_widespread(corpus, word, at - int(rates[word, at - 1] > rates[word, at]), units.deciding)
        ]
        if len(replaced) >= _LEAST_WORDS and high[replaced].sum() >= _LEAST_REPLACED:
            found.append(f"{periods[at].name} ({', '.join(texts.iloc[replaced[:5]])})")
    where, cause = " and of ".join(found[:_MOST_NAMED]), "Look for a change of source or spelling"
    return [f"Corpus-wide break: common words come or go at the start of {where}. {cause}."] if found else []


def _spans(calendar: Calendar, parts: np.ndarray) -> str:
    """The dates of the texts in the chosen parts, as in "1750-1799, 1840"."""
    part = calendar.period[calendar.bin_of_segment]
    run = np.cumsum(np.diff(parts, prepend=False))[part]
    dates = pd.Series(calendar.date_of_segment[parts[part]]).groupby(run[parts[part]]).agg(["min", "max"])
    length = 1 / 12 if (calendar.date_of_segment % 1).any() else 1
    return ", ".join(span_name(first, last + length) for first, last in dates.to_numpy())


def respellings(calendar: Calendar, rules: list[Respelling], corpus: Corpus) -> list[str]:
    texts = corpus.words["text"]
    found = "; ".join(
        f"the texts of {_spans(calendar, rule.inside)} often have “{texts.iloc[rule.example[1]]}” for "
        f"“{texts.iloc[rule.example[0]]}”, and so on in {len(rule.groups):,} words"
        for rule in rules
    )
    remedy = "To follow such a word itself across the break, give a --spelling list"
    return (
        [f"Corpus-wide break in spelling: {found}. Both spellings count alike as context. {remedy}."] if rules else []
    )

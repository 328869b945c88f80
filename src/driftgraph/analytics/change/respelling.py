"""Breaks in spelling or scanning that run through a whole corpus, such as a long s read as f, or "Theil" for "Teil".

Such a break changes the contexts of every word. It shows as many words that come or go, each while a word one letter
away does the opposite, and always with the same letters. The thresholds are conventions.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.design.thinning import every_nth
from driftgraph.analytics.stats.products import Pairs

_COMMONEST, _SHORTEST = 4000, 3  # the words in which rules are looked for
_LEAST_EXPECTED, _STRAY_SHARE = 10, 0.05  # a word is absent with so small a share of so many expected uses
_LEAST_PAIRS, _GENERAL = 6, 0.25
_LEAST_SHIFT, _LEAST_RATIO = 0.1, 2.0  # of one spelling's share, for its group to be affected
_LEAST_USES, _MOST_USES = 3, 300
_LEAST_DISTANCE, _NOISE_OF_A_USE = 0.02, 0.8  # the latter is about four standard deviations


@dataclass
class Respelling:
    """In the periods where `inside` is true, `written` stands where the others have `usual`. Either may be empty."""

    usual: str
    written: str
    inside: np.ndarray
    example: tuple[int, int]  # the ids of a word as usual and as written
    groups: list[np.ndarray]  # the ids of spellings that the rule turns into each other


def _one_letter_apart(words: Sequence[str], among: dict[str, int]) -> Iterator[tuple[int, int, str, str]]:
    """Each of `words` with each neighbor in `among`, as the word's position, the neighbor's id, and their letters."""
    gaps: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
    for position, word in enumerate(words):
        for at in range(len(word) + 1):
            gaps[word[:at], word[at:]].append((position, ""))
            if at < len(word):
                gaps[word[:at], word[at + 1 :]].append((position, word[at]))
    for other, number in among.items():
        for at in range(len(other) + 1):
            for letter in {"", other[at : at + 1]}:
                for position, own in gaps.get((other[:at], other[at + len(letter) :]), ()):
                    if own != letter:
                        yield position, number, own, letter


def _rates(counts: np.ndarray, sizes: np.ndarray, periods: np.ndarray) -> np.ndarray:
    return (counts * periods).sum(axis=-1) / (sizes * periods).sum(axis=-1).clip(1)


def _longest_absence(present: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each word, the most text in a row of periods where it is not `present` [word, period]."""
    missed = (~present * sizes).cumsum(axis=1)
    return (missed - np.maximum.accumulate(missed * present, axis=1)).max(axis=1, initial=0)


def _rules(counts: np.ndarray, spellings: Sequence[str]) -> dict[tuple[str, str], list[tuple[int, int]]]:
    """For each (usual, written) letter, the (usual, written) words in which one took the other's place."""
    sizes, totals = counts.sum(axis=0), counts.sum(axis=1)
    common = [int(word) for word in np.argsort(-totals, kind="stable")[:_COMMONEST] if totals[word] >= _LEAST_EXPECTED]
    common = [word for word in common if len(spellings[word]) >= _SHORTEST]
    rates = counts[common] / sizes
    present = rates > _STRAY_SHARE * rates.max(axis=1, keepdims=True, initial=0)
    usual_rate = _rates(counts[common], sizes, present)
    # Any word is missing from some thin periods by chance, so only one stretch of them counts.
    gap = _longest_absence(present, sizes)
    fleeting = np.flatnonzero(counts[common].sum(axis=1) / (sizes.sum() - gap).clip(1) * gap >= _LEAST_EXPECTED)

    words, among = [spellings[common[at]] for at in fleeting], {spellings[word]: word for word in common}
    rules = defaultdict(list)
    for position, other, written, usual in sorted(set(_one_letter_apart(words, among))):
        at = fleeting[position]
        alone, beside = (_rates(counts[other], sizes, periods) for periods in (~present[at], present[at]))
        if beside < 0.8 * alone and 1 / 3 < (alone - beside) / usual_rate[at] < 3:
            rules[usual, written].append((other, common[at]))
    # A plural s comes and goes in a few words by chance. A rule holds in a good share of those that it could.
    return {
        letters: pairs
        for letters, pairs in rules.items()
        if len(pairs) >= _LEAST_PAIRS and len(pairs) >= _GENERAL * _possible_pairs(among, *letters)
    }


def _possible_pairs(words: Collection[str], usual: str, written: str) -> int:
    longer, other = (written, usual) if written else (usual, written)
    return sum(
        word[:at] + other + word[at + 1 :] in words for word in words for at in range(len(word)) if word[at] == longer
    )


def _affected_groups(
    counts: np.ndarray, spellings: Sequence[str], usual: str, written: str, inside: np.ndarray
) -> list[np.ndarray]:
    """The spellings that are one if the two letters are, and among which the share of some moved with the rule."""
    gone, kept = (usual, written) if usual else (written, usual)
    by_fold = defaultdict(list)
    for word in np.flatnonzero(counts.any(axis=1)).tolist():
        by_fold[spellings[word].replace(gone, kept)].append(word)
    sides, groups = np.column_stack([counts @ inside, counts @ ~inside]), []
    shortest = 0 if kept else _SHORTEST  # most very short words are another with a letter left out
    for members in (members for fold, members in by_fold.items() if len(members) > 1 and len(fold) >= shortest):
        totals = sides[members].sum(axis=0)
        if totals.min() >= 2:
            low, high = np.sort(sides[members] / totals, axis=1).T
            if ((high - low >= _LEAST_SHIFT) & (high >= _LEAST_RATIO * low)).any():
                groups.append(np.array(members))
    return groups


def find_respellings(counts: np.ndarray, spellings: Sequence[str]) -> list[Respelling]:
    """`counts` is [word id, period], for the whole vocabulary."""
    found: list[Respelling] = []
    for (usual, written), pairs in sorted(_rules(counts, spellings).items(), key=lambda rule: -len(rule[1])):
        if not any((rule.written, rule.usual) == (usual, written) for rule in found):
            as_usual, as_written = counts[np.array(pairs).T].sum(axis=1)
            share = as_written / (as_usual + as_written).clip(1)
            inside, example = share > share.max() / 2, max(pairs, key=lambda pair: counts[pair[1]].sum())
            if not inside.all():
                groups = _affected_groups(counts, spellings, usual, written, inside)
                found.append(Respelling(usual, written, inside, example, groups))
    return found


def merge_contexts(space: ContextSpace, rules: list[Respelling], totals: np.ndarray) -> ContextSpace:
    """A space in which all spellings of a group add to a context what the commonest of them does."""
    row_of = space.row_of.copy()
    for group in (group for rule in rules for group in rule.groups):
        row_of[group] = row_of[group[totals[group].argmax()]]
    return ContextSpace(row_of, space.vectors)


def _differ(tokens: np.ndarray, space: ContextSpace, one: np.ndarray, other: np.ndarray) -> bool:
    """Whether the mean contexts of two lists of places clearly differ."""
    samples = [every_nth(places, _MOST_USES) for places in (one, other)]
    sizes = np.array([len(sample) for sample in samples])
    sums = space.sum_uses(space.rows_around(tokens, np.concatenate(samples)), np.repeat([0, 1], sizes), 2)
    # Each use's vector has length 1, so its product with itself is known.
    products = Pairs.among(sums, sizes).without(Pairs.within_sets(sizes, sizes)).mean
    return bool(products.trace() - 2 * products[0, 1] > _LEAST_DISTANCE + _NOISE_OF_A_USE * (1 / sizes).sum())


def unreadable_places(
    tokens: np.ndarray,
    space: ContextSpace,
    rules: list[Respelling],
    counts: np.ndarray,
    places_of: Callable[[int], np.ndarray],
    period_at: Callable[[np.ndarray], np.ndarray],
) -> np.ndarray:
    """The places where a spelling covers other uses than it does in the other periods.

    A long s makes "same" into "fame", and leaves of "security" only the capitalized uses. Either shows as two spellings
    of one group whose contexts differ. Mere variants, like "Theil" and "Teil", lose nothing.
    """
    found = [np.empty(0, np.int64)]
    for rule in rules:
        for group in rule.groups:
            sides = np.column_stack([counts[group] @ rule.inside, counts[group] @ ~rule.inside])
            on_both = group[sides.min(axis=1) >= _LEAST_USES]
            for side, periods in enumerate((rule.inside, ~rule.inside) if len(on_both) else ()):
                commonest = np.argsort(sides[:, side])[-2:]
                if sides[commonest, side].min() >= _LEAST_USES:
                    spelled = [places[periods[period_at(places)]] for places in map(places_of, group[commonest])]
                    if _differ(tokens, space, *spelled):
                        found += [places[rule.inside[period_at(places)]] for places in map(places_of, on_both)]
    return np.unique(np.concatenate(found))

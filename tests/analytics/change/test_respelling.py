import numpy as np
import simulation

from driftgraph.analytics.change.respelling import find_respellings, merge_contexts, unreadable_places

STEMS = [f"{one}{two}{three}" for one in "bdgk" for two in "aeiou" for three in "lmnprt"]


def test_a_letter_that_gives_way_in_many_words_is_a_rule_and_a_few_plurals_are_none():
    rng = np.random.default_rng(0)
    spellings = [stem + ending for ending in ("", "s", "ise", "ize") for stem in STEMS]
    counts = rng.poisson(50, (4, 120, 3))
    counts[1, :10, 0], counts[0, :10, 0] = 0, 100
    counts[2, :, 2] = counts[3, :, :2] = 0
    (rule,) = find_respellings(counts.reshape(-1, 3), spellings)
    assert {rule.usual, rule.written} == {"s", "z"}
    assert rule.inside.tolist() == [rule.written == "s"] * 2 + [rule.written == "z"]
    assert sorted(group.tolist() for group in rule.groups) == [[240 + at, 360 + at] for at in range(120)]


def test_words_that_thin_periods_lack_by_chance_make_no_rule():
    for seed in range(10):
        counts = np.random.default_rng(seed).poisson(1.0, (len(STEMS), 16))
        assert find_respellings(counts, STEMS) == []


def test_a_word_that_swallows_another_is_unreadable_there_and_a_mere_variant_is_not():
    world = simulation.world(periods=2, documents=100)
    spellings = [f"w{number}x" for number in range(simulation.VOCABULARY)]
    # Early texts have words 20-39 for 0-19 of the same topic, and word 50 for word 90 of another.
    for usual, written in [*((word, word + 20) for word in range(20)), (90, 50)]:
        spellings[usual], spellings[written] = f"s{STEMS[usual]}", f"f{STEMS[usual]}"
    early, words = (world.year < 1910)[:, None], world.sentences
    words[~early & (words > 20) & (words < 40)] -= 20
    words[early & (words >= 0) & (words < 20)] += 20
    words[early & (words == 90)] = 50
    counts = np.column_stack([np.bincount(words[side & (words >= 0)], minlength=330) for side in (early, ~early)])

    rules = find_respellings(counts, spellings)
    space = merge_contexts(world.space, rules, counts.sum(axis=1))
    assert (space.row_of[:20] == space.row_of[20:40]).all() and len(set(space.row_of[:20])) == 20
    found = unreadable_places(
        world.tokens,
        space,
        rules,
        counts,
        lambda word: np.flatnonzero(world.tokens == word),
        lambda places: world.period[world.document[places // simulation.LENGTH]],
    )
    assert set(world.tokens[found]) == {50}
    assert len(found) in counts[50]

"""The constants that decide results, each with its origin.

*Theory* follows from the cited source. *Convention* is a usual or round value that was not tuned.
*Planted* was chosen on corpora with planted changes, on other seeds than those of docs/accuracy.md.
"""

# Contexts and samples
REACH = 8  # words on each side of a use. Planted
CONTEXT_DIMENSIONS = 96  # Convention
COMMON_CONTEXT = 0.01  # a context word with this share of all tokens counts half (Arora et al. 2017). Planted
MOST_USES = 1500  # of one word in one slice or period; more are sampled. Convention
REPEAT_REACH = 3  # uses with the same so many words on each side are copies. Convention
SAME_DOCUMENT = 0.3  # the assumed correlation of two uses in one document. It sets weights, never validity. Planted
SAME_CELL = 0.05  # the same, of two documents in one cell. Planted
PARTNER_REACH = 3  # a partner stands within so many words. Convention

# The test
FLIPS = 24  # null draws for each word. Convention
WORDS_A_NULL = 600  # words with a like number of clusters pool their draws. Convention
LEAST_CLUSTERS = 3  # on each side of a break. Convention
LEAST_USES = 20  # on each side of a break, as for a state by default. Convention
LEAST_AUTHORS = 2  # the same, where there are few authors in all: one pair. Theory

# Intervals and dates
BREAK_INTERVAL = 7.35  # the 95% point of a change point's likelihood ratio. Theory (Siegmund 1988)
BETTER_DATE = 3.84  # the likelihood ratio by which a date must beat a period's start: chi-squared (1) at 95%. Theory
BETTER_SHAPE = 6.0  # the likelihood ratio by which a ramp or an episode must win: chi-squared (2) at 95%. Theory
LEAST_SHOWN = 0.7  # of a step, that a break beside it is taken to show. Convention
SLOW_SPAN = 0.15  # a ramp is gradual if it outlasts a period, or this share of all time. Convention
BURST_PULL = 0.7  # an episode holds this share of the evidence on its side of the break ... Convention
BURST_TEXT = 0.25  # ... in at most this share of that side's text ... Convention
BURST_SPAN = 0.1  # ... and this share of all text. Convention
BURST_ECHO = 0.5  # like uses beyond it may weigh so much, as a share of its own. Convention
LONGEST_EPISODE = 0.5  # as a share of all text. Convention
AFTERMATH = 0.05  # the share of all text that must precede an episode, and follow it. Convention

# Score and verdict
SHARED_LENGTH = 0.05  # added to a mean context's squared length, which is 0 for a word that has none typical. Planted
DRIFT_SHARE = 0.35  # of a word's expected drift, that counts as noise. Planted
TOPICAL_COUNT = 800  # a word with so few uses lives in a few topics, and drifts twice as far with them. Planted
SPREAD_FLOOR = 0.01  # added to both variances of `broadening`. Planted
BROADENING_POWER = 0.75  # Planted
BROADENING_RANGE = (0.5, 4.0)  # Planted
KEPT_OF_A_LOSS = (0.05, 0.6)  # the score falls once a lost partner leaves less than 0.6 of D, at most to 0.05. Planted
UNSHARED_SHARE = 0.25  # of a distance that counts even if different authors do not share it. Planted
LEAST_STRENGTH = 12.0  # effect over noise, for `changed`. Planted
TIMES_THE_DRIFT = 4.0  # score over that of like words, for `changed`. Planted
PEERS = 401  # the words nearest in frequency, whose median score is the usual one. Convention
VISIBLE_SHARE = 1 / 3  # a word is stable if an unrelated sense with this share of its uses would have shown. Convention

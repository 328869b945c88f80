"""The constants that decide scores and kinds, each with its origin. Those of one kind of use stand beside its test.

*Convention* is a round value that was not tuned. *Read* was chosen on model-labelled words of four corpora, *planted*
on corpora with planted changes, and *judged* on five sets of human judgements: see docs/kinds.md.
"""

# How much is read
CANDIDATES = 1000  # words that are filtered and measured again. Read
FARTHEST = 300  # so are so many more, for having moved furthest. Convention
CANDIDATE_USES = (700, 4000)  # of each, at least and at most ... Convention
ENOUGH_Z = 40  # ... and within that, so many that its change is this many times its noise. Planted
ALWAYS_READ = 100  # the top words are read closely even if they may have moved by chance. Convention
SCREENED_USES = 25  # on each side, of every other word that moved. Convention

# Sense or topic
SHARED_PRODUCT = 0.02  # added to mean products of contexts, which are 0 for a word with no typical context. Read
TOPICAL_DISTANCE = 2.0  # a topic gives a cosine distance of up to so many times the root of the usual one. Read
LEAST_DISTANCE = 0.005  # or by so much, where nothing else changes. Planted
TIMES_THE_NOISE = 3.0  # chance gives one of up to so many times its noise. Planted
SENSE_DISTANCE = 0.25  # so much is taken for a sense even where topics do more. Read
CLEAR_DISTANCE, CLEAR_LEVEL = 0.35, 0.01  # a sense with so much, at such a q, is `changed` however others drift. Read
LEAK = 0.15  # the share of a lookalike's distance that the uses left behind are taken to keep. Read
UNRELATED = 0.05  # the mean cosine of an old and a new use at which the score is halved. Read
DOUBTFUL_WEIGHT = 0.5  # of the score of a word that was not filtered, or whose rest may be chance. Convention
EPISODE_WEIGHT = 0.6  # of the score of a change that did not last. Read
UNLIKELY_WEIGHT = 0.3  # of the score of a word that did not move beyond chance, or of what a lookalike leaves. Planted
LOOKALIKE_WEIGHT = 0.1  # of its unfiltered score, which a lookalike keeps in case its kind is wrong. Planted
WIDENING_WEIGHT = 2.0  # in `degree`. Judged

# Lookalikes
SWAMPED = 0.75  # a word with this share of one side's uses set aside has no sense to judge. Convention
FIXED = 0.85  # nor has one with this share of a side's uses in one phrase. Read
LEAST_GAIN = 0.1  # a lookalike's share of the uses must differ by so much between the sides ... Convention
RETAINED = 0.5  # ... and under this share of the distance be left without it. Convention
REMNANT = 0.2  # with under this share left, only a clear distance is a sense. Planted
PLAIN_GAIN = 0.3  # or else by so much, where what is left is no sense. Convention
CONFUSION_FIT = 0.85  # a commoner word that fits so well shows a misreading ... Read
LOOSE_FIT, SMALL_SHARE = 0.65, 0.45  # ... or so well, for so few of the uses that the fit is noisy ... Planted
HINTED_FIT, HINT_OF_GARBLE = 0.4, 0.1  # ... or so well, with so much more garbled text on one side. Read
GARBLED = 0.33  # so much of one side in garbled text shows one by itself ... Read
OUTGROWN = 1.5  # ... unless the word is so many times as frequent on the other side. Read

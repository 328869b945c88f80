"""A made-up corpus of word ids with known context vectors, in which nothing needs reading or training.

Each sentence is on one topic. A "word" is any list of places in the middles of sentences, chosen by topic and date.
"""

from dataclasses import dataclass

import numpy as np

from driftgraph.analytics.change.estimation.contexts import ContextSpace
from driftgraph.analytics.change.estimation.estimates import ContextModel, prepare
from driftgraph.analytics.design.calendar import Calendar, StudyPeriods
from driftgraph.analytics.design.partition import Partition
from driftgraph.analytics.design.units import Units
from driftgraph.analytics.stats.geometry import unit_rows
from driftgraph.simd import padded_rows

TOPICS, WORDS_A_TOPIC, LENGTH = 8, 40, 10
VOCABULARY = TOPICS * WORDS_A_TOPIC + 10  # the last ten are spare
MIDDLE = 4


@dataclass
class World:
    sentences: np.ndarray  # [sentence, word], each closed by -1
    space: ContextSpace
    topic: np.ndarray  # [sentence]
    document: np.ndarray  # [sentence]
    years: np.ndarray  # [document], from 1900 on

    @property
    def tokens(self):
        return self.sentences.ravel()

    @property
    def year(self):
        return self.years[self.document]

    @property
    def period(self):
        return (self.years - 1900) // 10

    @property
    def firsts(self):
        return np.searchsorted(self.document, np.arange(len(self.years))) * LENGTH

    def units(self, cluster=None, stratum=None, **more):
        every = np.arange(len(self.years))
        cluster, stratum = every if cluster is None else cluster, 0 * every if stratum is None else stratum
        return Units.from_segments(self.firsts, len(self.tokens), cluster, self.period, stratum, 0, **more)

    def prepared(self, is_searched=False, **grouping):
        units, steps = self.units(**grouping), np.arange(self.period.max() + 1)
        study = StudyPeriods(1900.0 + 10 * steps, self.period)
        calendar = Calendar.of_dates(units, self.years + 0.5, steps, study, is_searched)
        partition = Partition(units=units, calendar=calendar, unit="any", ranked_by="any", seed=0)
        return prepare(partition, ContextModel(tokens=self.tokens, space=self.space))

    def places(self, chosen):
        return np.flatnonzero(chosen) * LENGTH + MIDDLE

    def word(self, rng, new_share=0.0, rate=0.15):
        """Uses on one topic, and a share of them (a number, or one for each sentence) on another."""
        old, new = rng.choice(TOPICS, 2, replace=False)
        chance = rate * np.select([self.topic == old, self.topic == new], [1 - new_share + 0 * self.topic, new_share])
        return self.places(rng.random(len(chance)) < chance)


def world(seed=0, periods=6, documents=60, sentences=80):
    """`documents` in each period."""
    rng = np.random.default_rng(seed)
    vectors = padded_rows(VOCABULARY + 1, 48)
    vectors[1:] = rng.normal(size=(VOCABULARY, 48))
    vectors[1 : TOPICS * WORDS_A_TOPIC + 1] += 0.25 * rng.normal(size=(TOPICS, 48)).repeat(WORDS_A_TOPIC, axis=0)
    vectors[:] = unit_rows(vectors)
    document = np.arange(periods * documents).repeat(sentences)
    topic = rng.integers(TOPICS, size=len(document))
    words = (topic[:, None] * WORDS_A_TOPIC + rng.integers(WORDS_A_TOPIC, size=(len(topic), LENGTH))).astype(np.int32)
    words[:, -1] = -1
    years = 1900 + np.arange(periods * documents) * 10 // documents
    return World(words, ContextSpace(np.r_[1 : VOCABULARY + 1, 0].astype(np.int32), vectors), topic, document, years)

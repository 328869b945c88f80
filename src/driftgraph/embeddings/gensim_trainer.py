"""The same training done by gensim, as a reference."""

from collections.abc import Iterator

import numpy as np

from driftgraph.embeddings.optional import gensim_models
from driftgraph.embeddings.space import Recipe, Sentences, Space
from driftgraph.parallel import slices
from driftgraph.progress import Advance

_LONGEST_SENTENCE = 10_000  # gensim's MAX_WORDS_IN_BATCH


class _Shuffled:
    """The sentences in a new order at each pass. Long ones come in parts, because gensim cuts them off."""

    def __init__(self, sentences: Sentences, rng: np.random.Generator, advance: Advance) -> None:
        self.tokens, self.rng, self.advance = sentences.tokens, rng, advance
        self.names = np.array(list(map(str, range(sentences.vocabulary_size))), object)
        self.spans = np.column_stack(sentences.spans())

    def __iter__(self) -> Iterator[list[str]]:
        shuffled = self.rng.permutation(self.spans)
        for batch in slices(len(shuffled), 10_000):
            for start, length in shuffled[batch].tolist():
                words = self.names[self.tokens[start : start + length - 1]].tolist()
                yield from (words[part] for part in slices(len(words), _LONGEST_SENTENCE))
            self.advance(shuffled[batch, 1].sum())


def train_gensim(
    sentences: Sentences, space: Space, recipe: Recipe, rng: np.random.Generator, advance: Advance
) -> None:
    """Train `space` in place, on one thread so that a seed repeats."""
    assert space.outputs is not None
    model = gensim_models("--trainer gensim", "the default trainer needs none").Word2Vec(
        vector_size=recipe.dimensions,
        window=recipe.window,
        negative=recipe.negatives,
        sample=recipe.sample,
        sg=int(recipe.model == "skipgram"),
        alpha=recipe.alpha,
        min_alpha=recipe.final_alpha,
        min_count=1,
        workers=1,
        seed=int(rng.integers(1 << 31)),
    )
    names = list(map(str, space.words.tolist()))
    model.build_vocab_from_freq(dict(zip(names, space.counts.tolist(), strict=True)))
    rows = [model.wv.key_to_index[name] for name in names]
    model.wv.vectors[rows], model.syn1neg[rows] = space.vectors, space.outputs
    model.train(_Shuffled(sentences, rng, advance), total_words=int(sentences.counts.sum()), epochs=recipe.epochs)
    space.vectors[:], space.outputs[:] = model.wv.vectors[rows], model.syn1neg[rows]

"""Raw tokens as the words that identification reads: as written, in lower case, whatever their lemmas."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from driftgraph.ingest.raw_tokens import RawTokens

NO_WORD = -1


class Spellings:
    """`of_label` has each label's index in `texts`, or NO_WORD for punctuation, a number or an identifier."""

    def __init__(self, raw: RawTokens) -> None:
        forms = pc.list_element(pc.split_pattern(raw.labels, "\t", max_splits=1), 0)
        lowered = pc.utf8_lower(forms)
        is_word = pc.match_substring_regex(forms, r"^\pL[\pL\pM\p{Cf}'’·-]*$")
        encoded = pc.if_else(is_word, lowered, None).dictionary_encode()
        self.texts = pc.replace_substring(encoded.dictionary, "ſ", "s").to_numpy(zero_copy_only=False)
        self.of_label = encoded.indices.fill_null(NO_WORD).to_numpy()
        self.is_letter = pc.equal(pc.binary_length(encoded.dictionary), 1).to_numpy(zero_copy_only=False)
        # Names, abbreviations and the letters of formulae say little about the language around them.
        is_small = pc.and_(pc.equal(forms, lowered), pc.greater(pc.binary_length(forms), 1))
        self.is_ordinary = pc.and_(is_word, is_small).to_numpy(zero_copy_only=False)
        self.is_punctuation = pc.match_substring_regex(forms, r"^[^\pL\pN]*$").to_numpy(zero_copy_only=False)

    def hashes(self) -> np.ndarray:
        """For each label, a number that stands for its word, or 0."""
        return np.append(pd.util.hash_array(self.texts, categorize=False).view(np.int64), 0)[self.of_label]

    def words(self, numbers: np.ndarray) -> np.ndarray:
        words = self.of_label[numbers]
        return words[words != NO_WORD]

    def by_label(self, is_chosen: np.ndarray) -> np.ndarray:
        """Whether each label's word is one of those chosen."""
        return np.append(is_chosen, False)[self.of_label]

    def counts(self, label_counts: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_label + 1, label_counts, len(self.texts) + 1)[1:]

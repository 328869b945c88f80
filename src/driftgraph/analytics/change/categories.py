"""The kinds and verdicts that a word can get. docs/kinds.md describes them."""

KINDS = ("sense", "topic", "phrase", "name", "formula", "misreading")
LOOKALIKES = KINDS[2:]
VERDICTS = ("changed", "drifting", "stable", "too-little-data", "uncorrected")
OVERRULED, EXCLUDED_BY_USER = "set by the researcher", "excluded by the researcher"  # as reasons for a kind

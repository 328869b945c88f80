"""What a user has corrected: the kinds of some words, and phrases to leave out.

They stand in the manifest, so they take effect with the results that they give, or not at all. They name no place in
the corpus, so they outlive any rebuild.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Corrections:
    kinds: dict[str, str] = field(default_factory=dict)  # of words
    excluded: tuple[str, ...] = ()  # queries

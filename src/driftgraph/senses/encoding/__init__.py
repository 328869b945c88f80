"""A contextual encoder's vector for each use of a word. Needs the extra "encoder" or "encoder-lite"."""

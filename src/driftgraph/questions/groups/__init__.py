"""Questions about how groups of texts differ."""

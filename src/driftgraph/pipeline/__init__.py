"""Making and changing a study: its stages, the chains that order them, and the commands."""

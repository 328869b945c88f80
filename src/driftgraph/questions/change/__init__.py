"""Questions about change over time."""

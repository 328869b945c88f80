"""Questions about a study itself."""

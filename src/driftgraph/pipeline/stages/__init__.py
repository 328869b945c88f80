"""One module a stored step of a study."""

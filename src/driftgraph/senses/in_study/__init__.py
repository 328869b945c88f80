"""Finding, tagging and labelling senses in a stored study."""

"""Word senses: telling them apart from labels, finding them without, and their shares over time."""

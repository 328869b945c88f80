"""How words are used in the parts of a Partition. Start at measure.py; docs/method.md derives it."""

"""Which language a corpus is in, and which of its passages are in another."""

"""Queries, and what follows from counting their matches: association, rates and axes."""

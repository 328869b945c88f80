"""Which uses say nothing about meaning: names, formulae, misreadings and set phrases. Start at use_filter.py."""

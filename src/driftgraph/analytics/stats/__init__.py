"""General statistics that know nothing of words: products across units, intervals, tests and permutations."""

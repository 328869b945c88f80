"""Noise-corrected change, measured on the contexts of single uses. docs/method.md derives it.

There are three steps, and each can be called alone:

    prepared = prepare(tokens, space, units, calendar, seed)   # measure.py: once for a corpus
    estimates = measure(prepared, uses, weights)               # measure.py: any lists of places
    judgement = judge(estimates, lexical, reference)           # verdict.py: score, q and verdict

`measure` runs through sampling.py, cells.py, pairs.py, changepoint.py, trajectory.py and timing.py, in that order.
"""

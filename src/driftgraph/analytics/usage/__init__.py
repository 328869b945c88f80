"""Noise-corrected change, measured on the contexts of single uses. docs/method.md derives it."""

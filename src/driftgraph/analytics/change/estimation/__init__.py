"""Noise-corrected estimates of how far and when contexts moved, and their tests. Start at estimates.py."""

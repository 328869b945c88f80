"""The HTTP API and the explorer: thin shells over the Python API."""

"""The Python API, the study folder, and the steps that pull, compute and write back."""

"""`driftgraph app`: the explorer over a folder of studies, with all that makes and changes them."""

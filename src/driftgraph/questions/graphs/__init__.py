"""Questions about the periods' vectors and the graph's edges."""

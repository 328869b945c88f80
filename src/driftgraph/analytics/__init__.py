"""Arrays and networkx graphs in, results out. Nothing here knows a database or a file."""

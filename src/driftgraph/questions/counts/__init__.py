"""Questions that find and count the matches of queries."""

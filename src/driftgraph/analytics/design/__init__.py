"""Which texts are compared with which, and which count as independent evidence: all that makes a Partition."""

"""Which texts count as independent evidence, and which are compared with which, found from the texts themselves."""

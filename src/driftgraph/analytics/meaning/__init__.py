"""Changes of meaning, told from what looks like them: phrases, names, formulae, misreadings and topics."""

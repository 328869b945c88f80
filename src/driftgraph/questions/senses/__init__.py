"""Questions about senses and their labels."""

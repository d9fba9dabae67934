"""Raw text to sentences."""

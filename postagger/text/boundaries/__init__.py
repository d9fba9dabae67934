"""The sentence boundaries that rules settle: by punctuation, by lines and by list markers."""

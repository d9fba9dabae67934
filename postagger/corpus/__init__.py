"""Corpus files to sentences, and back."""

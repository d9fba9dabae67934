"""Spellings and contexts as numbers. Saved models depend on every hash made here."""

"""Learning lemmas from a corpus."""

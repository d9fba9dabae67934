"""Learning how a corpus splits text."""

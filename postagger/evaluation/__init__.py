"""Scores and their significance. Nothing here imports a training library."""

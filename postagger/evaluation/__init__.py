"""Scores, significance and comparison."""

"""Distillation: a teacher labels text, and a small network learns from its probabilities."""

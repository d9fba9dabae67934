"""The Tagger, its scorers and its decoding. Nothing here imports a training library."""

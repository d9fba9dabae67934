"""The model file, the scorers and the Tagger. Nothing here imports a training library."""

"""From a corpus to a model file."""

"""The kinds that need no neural network."""

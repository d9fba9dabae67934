"""Training a network: the loop, checkpoints, fine-tuning and teaching."""

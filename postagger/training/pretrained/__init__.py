"""Pretrained encoders from Hugging Face, and what is taken from them."""

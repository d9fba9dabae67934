"""What training starts from: word vectors, and pretrained encoders from Hugging Face."""

"""Reading, training and exploring word vectors."""

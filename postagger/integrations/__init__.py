"""The Tagger inside spaCy, NLTK and Ray."""

"""Training many models to answer a question: `compare` and `audit`."""

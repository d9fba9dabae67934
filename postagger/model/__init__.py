"""The model file, its schema, and the models that are bundled."""

"""The commands. Each only parses its options and calls the library."""

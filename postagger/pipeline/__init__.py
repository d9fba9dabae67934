"""The `tag` job: from input files to output files."""

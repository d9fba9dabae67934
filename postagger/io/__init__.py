"""Inputs, outputs, downloads, worker processes and notices."""

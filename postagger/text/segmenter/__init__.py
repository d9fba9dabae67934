"""From the strings between spaces to words and sentences."""

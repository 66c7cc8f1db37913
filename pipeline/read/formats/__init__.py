"""One reader for each format: text to blocks."""

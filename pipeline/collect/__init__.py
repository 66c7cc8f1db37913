"""A URL or a command to what it gave, or to a typed failure."""

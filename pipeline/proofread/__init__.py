"""A language model as a second reader: what it is asked, how it is reached, and what its answers do."""

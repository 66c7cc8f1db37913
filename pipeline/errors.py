"""The one exception that a user is meant to see."""


class DocfreshError(Exception):
    """Says what failed, where, and what to try. The command line prints it and exits 2."""

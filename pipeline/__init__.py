"""docfresh: is each row of a cheat sheet still true, and what shows it?"""

__version__ = "4.0.0"
